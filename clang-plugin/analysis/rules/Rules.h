#ifndef DIMCHECK_ANALYSIS_RULES_RULES_H
#define DIMCHECK_ANALYSIS_RULES_RULES_H

#include "analysis/facts/Facts.h"
#include "analysis/rules/Verdict.h"

namespace dimcheck {

/// The rule of each check. It is asked only of a launch that has a sample, and only the rules about
/// the launch's limits are asked if the kernel is not modelled.
#define CHECK(Name, Text, Default, Summary) Outcome judge##Name(Facts &F);
#include "analysis/rules/Checks.def"

/// Applies the rule of \p C, with a budget of its own.
Outcome applyRule(Check C, Facts &F);

/// What the default checks would find with this shape. The repairs that they try in turn are left
/// out. Rules call this to try a repair.
Verdict tryShape(Facts &F);

} // namespace dimcheck

#endif

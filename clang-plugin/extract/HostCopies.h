#ifndef DIMCHECK_EXTRACT_HOSTCOPIES_H
#define DIMCHECK_EXTRACT_HOSTCOPIES_H

#include "extract/interpreter/Machine.h"

namespace dimcheck {

/// What the host has of \p Symbol, a device variable that was filled out of sight: the variable
/// that the file copies into it, or else the launcher's only object of its class. None if there is
/// neither. The device may be out of step with it, so it can show a launch wrong, but never right.
Value hostCopyOf(Machine &M, const clang::VarDecl *Symbol);

/// The only object of \p Class among the launcher's parameters and the members of its object, other
/// than the one that \p OnDevice points to. None if there is no such one.
Value hostCopyOf(Machine &M, const clang::CXXRecordDecl *Class, const Value &OnDevice);

} // namespace dimcheck

#endif

#ifndef DIMCHECK_EXTRACT_LAUNCHES_H
#define DIMCHECK_EXTRACT_LAUNCHES_H

#include "extract/interpreter/Machine.h"

namespace dimcheck {

/// Turns a launch that the host evaluation reaches into a Launch.
void recordLaunch(Machine &M, const clang::CallExpr *Call);

/// Finds the code that chose the shape of \p L, which is the caller of any wrapper that passes it
/// on. \p Grid and \p Block are null where a configuration object holds them.
void attribute(Machine &M, const clang::Expr *Grid, const clang::Expr *Block, Launch &L);

/// The extent of \p V on \p Axis, whether it is a dim3 or an integer that converts to one.
Value extentOf(Machine &M, const Value &V, unsigned Axis);

} // namespace dimcheck

#endif

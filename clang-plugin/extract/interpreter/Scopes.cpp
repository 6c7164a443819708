#include "extract/interpreter/Scopes.h"

using namespace clang;

namespace dimcheck {

bool Scopes::isActive(const FunctionDecl *Function) const {
  for (const Frame *Active = Current; Active; Active = Active->Caller)
    if (Active->Function == Function)
      return true;
  return false;
}

Value Scopes::find(const ValueDecl *D) const {
  auto Local = Current->Variables.find(D);
  return Local != Current->Variables.end() ? Local->second : Globals.lookup(D->getCanonicalDecl());
}

std::string Scopes::nameFor(const Expr *Call) const {
  static constexpr size_t MaxLength = 48;
  const Frame *F = Current;
  for (; F->Call && F->Call->Call &&
         (isSystem(F->Function) || (F->Returning && written(F->Returning) == Call));
       F = F->Caller)
    Call = F->Call->Call;
  if (F->Declaring && F->Declaring->getIdentifier() && F->Declaring->getInit() &&
      written(F->Declaring->getInit()) == Call)
    return nameOf(F->Declaring).str();
  bool Assigned = F->Assigning && F->Assigning->getOpcode() == BO_Assign &&
                  written(F->Assigning->getRHS()) == Call;
  std::string Text = textOf(Assigned ? F->Assigning->getLHS() : Call, F->Function->getASTContext());
  const auto *Long = Text.size() > MaxLength ? dyn_cast<CallExpr>(Call) : nullptr;
  return Long && Long->getDirectCallee() ? Long->getDirectCallee()->getNameAsString() + "(...)"
                                         : Text;
}

bool Scopes::discards(const Expr *Call) const {
  return Call->getType()->isVoidType() ||
         (Current->Discarding && Current->Discarding->IgnoreImplicit()->IgnoreParenCasts() == Call);
}

bool Scopes::startsStatement(const Expr *Call) const {
  return Current->Discarding &&
         Current->Discarding->IgnoreParenCasts()->getBeginLoc() == Call->getBeginLoc();
}

} // namespace dimcheck

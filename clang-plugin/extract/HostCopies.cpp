#include "extract/HostCopies.h"
#include "extract/interpreter/Evaluation.h"

using namespace clang;

namespace dimcheck {

static Value contentsAt(Machine &M, const Value &Pointer) {
  const Region *Place = Pointer.isPointer() ? M.Objects.locate(Pointer, 1) : nullptr;
  return Place ? M.Objects.read(Place) : Value();
}

/// The object of the innermost active method of \p Class.
static Value objectOf(Machine &M, const CXXRecordDecl *Class) {
  for (const Frame *Active = &M.Scope.frame(); Active; Active = Active->Caller)
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Active->Function);
        Method && Method->isInstance() &&
        (declaresSameEntity(Method->getParent(), Class) ||
         Method->getParent()->isDerivedFrom(Class)))
      return contentsAt(M, Active->This);
  return {};
}

static Value follow(Machine &M, const Uploads::Path &Path) {
  const auto *Global = dyn_cast<VarDecl>(Path.front());
  Value V = Global ? contentsAt(M, M.Scope.find(Global))
                   : objectOf(M, cast<CXXRecordDecl>(Path.front()->getDeclContext()));
  for (const ValueDecl *Step : Path)
    if (const auto *Field = dyn_cast<FieldDecl>(Step); Field && V.Is != Value::Kind::None)
      V = M.Objects.field(V, keyOf(Field, M.Terms));
  return V;
}

Value hostCopyOf(Machine &M, const CXXRecordDecl *Class, const Value &OnDevice) {
  // A library's type, such as int3, says nothing of what an object is for.
  if (!Class || isSystem(Class) || isa<ClassTemplateSpecializationDecl>(Class))
    return {};
  auto IsOfClass = [&](QualType Type) {
    return declaresSameEntity(Type.getNonReferenceType()->getAsCXXRecordDecl(), Class);
  };
  const Frame &Launcher = M.Scope.frame();
  SmallVector<Value, 2> Found;
  for (const ParmVarDecl *Parameter : Launcher.Function->parameters()) {
    Value Held = contentsAt(M, M.Scope.find(Parameter));
    if (IsOfClass(Parameter->getType()))
      Found.push_back(Held);
    else if (Parameter->getType()->isPointerType() &&
             IsOfClass(Parameter->getType()->getPointeeType()) && Held.Target != OnDevice.Target)
      Found.push_back(contentsAt(M, Held));
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Launcher.Function);
      Method && Method->isInstance())
    for (const FieldDecl *Field : Method->getParent()->fields())
      if (IsOfClass(Field->getType()))
        Found.push_back(follow(M, {Field}));
  return Found.size() == 1 ? Found.front() : Value();
}

Value hostCopyOf(Machine &M, const VarDecl *Symbol) {
  if (Uploads::Path Path = M.File.index().uploads().sourceOf(Symbol); !Path.empty())
    return follow(M, Path);
  return hostCopyOf(M, Symbol->getType()->getAsCXXRecordDecl(), {});
}

} // namespace dimcheck

// The CUDA runtime calls and containers that give a launch its sizes.

#include "extract/Interpreter.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace dimcheck {

static Value queried(Interpreter &I, StringRef Name, Integer Typical) {
  return Value::number(I.Terms.input(IntType, Name, InputKind::Device, Typical));
}

std::optional<Value> deviceProperty(Interpreter &I, StringRef Field) {
  auto Constant = [&](Integer V) { return Value::number(I.Terms.constant(V, IntType)); };
  auto Limits = [&](Integer X, Integer Y, Integer Z) {
    return Value::record({{"[0]", Constant(X)}, {"[1]", Constant(Y)}, {"[2]", Constant(Z)}});
  };
  if (Field == "maxThreadsPerBlock")
    return Constant(1024);
  if (Field == "warpSize")
    return Constant(32);
  if (Field == "maxThreadsDim")
    return Limits(1024, 1024, 64);
  if (Field == "maxGridSize")
    return Limits(IntType.max(), 65535, 65535);
  Integer Typical = llvm::StringSwitch<int>(Field)
                        .Case("multiProcessorCount", 108)
                        .Case("maxThreadsPerMultiProcessor", 2048)
                        .Case("sharedMemPerBlock", 49152)
                        .Default(0);
  if (!Typical)
    return std::nullopt;
  Value &Known = I.Answers[{0, static_cast<uintptr_t>(Typical)}];
  if (!Known.isNumber())
    Known = queried(I, Field, Typical);
  return Known;
}

static Value allocation(Interpreter &I, const Invocation &Call, StringRef Name, Term Bytes) {
  Value Pointer = I.Objects.asPointer(I.Objects.lazy(Op::Input, Name));
  Pointer.NonNull = I.Terms.boolean(true);
  Pointer.Target->Bytes = I.Terms.cast(Bytes, LongType);
  Pointer.Target->Allocated = I.locationOf(Call.Call);
  return Pointer;
}

/// A vector that is constructed with a size keeps that size and its storage as two members.
static std::optional<Value> callVector(Interpreter &I, const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Method || !Call.This.isPointer() || !isSystem(Method))
    return std::nullopt;
  if (nameOf(Method) == "get" && recordName(Call.Call->getType()).empty() &&
      I.Objects.read(Call.This.Target).isPointer() && libraryOf(Method) == "thrust")
    return I.Objects.read(Call.This.Target);

  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent());
  if (!Class || !nameOf(Class).contains("vector") || Call.This.Target->IsArray)
    return std::nullopt;
  if (isa<CXXConstructorDecl>(Method) && !Call.Arguments.empty() && Call.Arguments[0].isNumber() &&
      Class->getTemplateArgs()[0].getKind() == TemplateArgument::Type) {
    Term Each = I.Terms.constant(sizeOf(Class->getTemplateArgs()[0].getAsType(), I.context()));
    Value Storage = allocation(I, Call, Call.This.Target->Name,
                               I.Terms.wide(Op::Mul, Call.Arguments[0].Number, Each));
    I.Objects.write(Call.This.Target,
                    Value::record({{"#size", Call.Arguments[0]}, {"#data", Storage}}));
    return Value();
  }
  Value Vector = I.Objects.read(Call.This.Target);
  if (Vector.Fields && (nameOf(Method) == "size" || nameOf(Method) == "data"))
    return I.resultOf(Call.Call,
                      I.Objects.field(Vector, nameOf(Method) == "size" ? "#size" : "#data"));
  return std::nullopt;
}

static std::optional<Value> attributeValue(Interpreter &I, const Expr *Attribute) {
  const auto *Ref = dyn_cast<DeclRefExpr>(written(Attribute));
  StringRef Name = Ref ? nameOf(Ref->getDecl()) : "";
  if (!Name.consume_front("cudaDevAttr") || Name.empty())
    return std::nullopt;
  return deviceProperty(I, I.Terms.save(Name.take_front().lower() + Name.drop_front()));
}

std::optional<Value> callHostLibrary(Interpreter &I, const Invocation &Call) {
  if (std::optional<Value> Result = callVector(I, Call))
    return Result;
  StringRef Name = nameOf(Call.Callee);
  if (!Name.starts_with("cuda") || Call.Arguments.size() < 2 || !Call.Arguments[0].isPointer())
    return std::nullopt;
  auto Output = [&](unsigned Index, const Value &V) {
    I.store(Call.Arguments[Index], V, Call.Written[Index]->getType()->getPointeeType(), Call.Call);
  };
  auto OutputName = [&](unsigned Index) { return Call.Arguments[Index].Target->Name; };

  if (llvm::is_contained(
          {"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync", "cudaMallocHost", "cudaHostAlloc"},
          Name) &&
      Call.Arguments[1].isNumber()) {
    Output(0, allocation(I, Call, OutputName(0), Call.Arguments[1].Number));
  } else if (Name.starts_with("cudaOccupancyMaxPotentialBlockSize") &&
             Call.Arguments[1].isPointer()) {
    Output(0, queried(I, OutputName(0), 216));
    // A limit that the caller gives is the last size that it passes.
    Value Threads = queried(I, OutputName(1), 1024);
    if (Call.Arguments.size() > 4 && Call.Arguments[4].isNumber() &&
        !Call.Arguments[4].Number->is(0))
      Threads.Number = I.Terms.binary(Op::Min, Threads.Number, Call.Arguments[4].Number);
    Output(1, Threads);
  } else if (Name.starts_with("cudaOccupancyMaxActiveBlocks")) {
    Output(0, queried(I, OutputName(0), 2));
  } else if (std::optional<Value> Attribute = Name == "cudaDeviceGetAttribute"
                                                  ? attributeValue(I, Call.Written[1])
                                                  : std::nullopt) {
    Output(0, *Attribute);
  } else {
    return std::nullopt;
  }
  return I.resultOf(Call.Call, I.Objects.zero());
}

} // namespace dimcheck

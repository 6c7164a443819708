// The CUDA runtime calls that give a launch its sizes.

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

Value allocation(Interpreter &I, const Invocation &Call, StringRef Name, Term Bytes) {
  Value Pointer = I.Objects.asPointer(I.Objects.lazy(Op::Input, Name));
  Pointer.NonNull = I.Terms.boolean(true);
  Pointer.Target->Bytes = I.Terms.cast(Bytes, LongType);
  Pointer.Target->Allocated = I.locationOf(Call.Call);
  return Pointer;
}

/// Every GPU that CUDA supports pads rows to 512 bytes.
static Term pitchFor(TermPool &Terms, Term RowBytes) {
  Term Padded = Terms.wide(Op::Add, RowBytes, Terms.constant(511));
  return Terms.wide(Op::Mul, Terms.wide(Op::Div, Padded, Terms.constant(512)), Terms.constant(512));
}

static std::optional<Value> attributeValue(Interpreter &I, const Expr *Attribute) {
  const auto *Ref = dyn_cast<DeclRefExpr>(written(Attribute));
  StringRef Name = Ref ? nameOf(Ref->getDecl()) : "";
  if (!Name.consume_front("cudaDevAttr") || Name.empty())
    return std::nullopt;
  return deviceProperty(I, I.Terms.save(Name.take_front().lower() + Name.drop_front()));
}

std::optional<Value> callHostLibrary(Interpreter &I, const Invocation &Call) {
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
  } else if (Name == "cudaMallocPitch" && Call.Arguments.size() == 4) {
    Term Pitch = pitchFor(I.Terms, I.Objects.asNumber(Call.Arguments[2], LongType));
    Term Rows = I.Objects.asNumber(Call.Arguments[3], LongType);
    Output(0, allocation(I, Call, OutputName(0), I.Terms.wide(Op::Mul, Pitch, Rows)));
    Output(1, Value::number(Pitch));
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

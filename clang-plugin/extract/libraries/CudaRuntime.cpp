// The CUDA runtime calls that give a launch its sizes.

#include "extract/libraries/Libraries.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {

static Value queried(Machine &M, StringRef Name, Integer Typical) {
  return Value::number(M.Terms.input(IntType, Name, InputKind::Device, Typical));
}

Meaning deviceProperty(Machine &M, StringRef Field) {
  auto Constant = [&](Integer V) { return Value::number(M.Terms.constant(V, IntType)); };
  auto Limits = [&](Integer X, Integer Y, Integer Z) {
    return Value::record({{"[0]", Constant(X)}, {"[1]", Constant(Y)}, {"[2]", Constant(Z)}});
  };
  if (Field == "maxThreadsPerBlock")
    return Constant(1024);
  if (Field == "warpSize")
    return Constant(32);
  if (Field == "sharedMemPerBlock")
    return Constant(49152);
  if (Field == "maxThreadsDim")
    return Limits(1024, 1024, 64);
  if (Field == "maxGridSize")
    return Limits(IntType.max(), 65535, 65535);
  struct Queried {
    llvm::StringLiteral Name;
    Integer Typical;
  };
  static constexpr Queried Table[] = {{"multiProcessorCount", 108},
                                      {"maxThreadsPerMultiProcessor", 2048},
                                      {"maxBlocksPerMultiProcessor", 32},
                                      {"sharedMemPerBlockOptin", 166912},
                                      {"sharedMemPerMultiprocessor", 167936},
                                      {"regsPerBlock", 65536},
                                      {"major", 0},
                                      {"minor", 0}};
  const Queried *Row =
      llvm::find_if(Table, [&](const Queried &Q) { return Q.Name.equals_insensitive(Field); });
  if (Row == std::end(Table))
    return std::nullopt;
  unsigned Parsed = M.File.architecture().parsed();
  Integer Capability = Field == "major" ? Parsed / 10 : Parsed % 10;
  return M.Known.ask(Question(Row), [&] {
    return queried(M, Row->Name, Row->Typical ? Row->Typical : Capability);
  });
}

llvm::MapVector<Term, Term> queriedArchitecture(Machine &M) {
  llvm::MapVector<Term, Term> Parts;
  for (StringRef Field : {"major", "minor"})
    if (Term Part = deviceProperty(M, Field).value_or(Value()).Number)
      Parts[Part] = M.Terms.constant(Part->Value, IntType);
  return Parts;
}

Value allocation(Machine &M, StringRef Name, Term Bytes) {
  Value Pointer = M.Objects.asPointer(M.Objects.lazy(Op::Input, Name));
  Pointer.NonNull = M.Terms.boolean(true);
  Pointer.Target->Bytes = M.Terms.cast(Bytes, LongType);
  Pointer.Target->Allocated = M.At.here();
  return Pointer;
}

/// Every GPU that CUDA supports pads rows to 512 bytes.
static Term pitchFor(TermPool &Terms, Term RowBytes) {
  Term Padded = Terms.wide(Op::Add, RowBytes, Terms.constant(511));
  return Terms.wide(Op::Mul, Terms.wide(Op::Div, Padded, Terms.constant(512)), Terms.constant(512));
}

static void output(Machine &M, const Invocation &Call, unsigned Index, const Value &V) {
  store(M, Call.Arguments[Index], V, Call.Written[Index]->getType()->getPointeeType(), Call.Call);
}

static StringRef outputName(Machine &M, const Invocation &Call, unsigned Index) {
  StringRef Name = M.Objects.asPointer(Call.Arguments[Index]).Target->Name;
  return Name.empty() ? nameOf(Call.Callee) : Name;
}

Value success(Machine &M, const Invocation &Call) {
  return resultOf(M, Call.Call, M.Objects.zero());
}

static Meaning allocate(Machine &M, const Invocation &Call) {
  output(M, Call, 0, allocation(M, outputName(M, Call, 0), numberArgument(M, Call, 1)));
  return success(M, Call);
}

static Meaning allocateRows(Machine &M, const Invocation &Call) {
  Term Pitch = pitchFor(M.Terms, numberArgument(M, Call, 2));
  output(M, Call, 0,
         allocation(M, outputName(M, Call, 0),
                    M.Terms.wide(Op::Mul, Pitch, numberArgument(M, Call, 3))));
  output(M, Call, 1, Value::number(Pitch));
  return success(M, Call);
}

static Meaning suggestBlock(Machine &M, const Invocation &Call) {
  output(M, Call, 0, queried(M, outputName(M, Call, 0), 216));
  // A limit that the caller gives is the last size that it passes.
  Value Threads = queried(M, outputName(M, Call, 1), 1024);
  if (Call.Arguments.size() > 4 && Call.Arguments[4].isNumber() && !Call.Arguments[4].Number->is(0))
    Threads.Number = M.Terms.binary(Op::Min, Threads.Number, Call.Arguments[4].Number);
  output(M, Call, 1, Threads);
  return success(M, Call);
}

static Meaning countResidentBlocks(Machine &M, const Invocation &Call) {
  output(M, Call, 0, queried(M, outputName(M, Call, 0), 2));
  return success(M, Call);
}

static Meaning getAttribute(Machine &M, const Invocation &Call) {
  const auto *Ref = dyn_cast<DeclRefExpr>(written(Call.Written[1]));
  StringRef Name = Ref ? nameOf(Ref->getDecl()) : "";
  if (!Name.consume_front("cudaDevAttr") || Name.empty())
    return std::nullopt;
  Name.consume_front("ComputeCapability");
  std::string Field = Name.take_front().lower() + Name.drop_front().str();
  if (Name.consume_front("MaxSharedMemory"))
    Field = ("sharedMem" + Name).str();
  Meaning Known;
  if (Name.starts_with("MaxGridDim") || Name.starts_with("MaxBlockDim"))
    Known =
        M.Objects.field(deviceProperty(M, Name.contains("Grid") ? "maxGridSize" : "maxThreadsDim")
                            .value_or(Value()),
                        M.Objects.indexKey(Name.back() - 'X'));
  else
    Known = deviceProperty(M, Field);
  if (!Known)
    return std::nullopt;
  output(M, Call, 0, *Known);
  return success(M, Call);
}

Meaning callCudaRuntime(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {
      {"cudaMalloc", 2, allocate},
      {"cudaMallocManaged", 2, allocate},
      {"cudaMallocAsync", 2, allocate},
      {"cudaMallocFromPoolAsync", 2, allocate},
      {"cudaMallocHost", 2, allocate},
      {"cudaHostAlloc", 2, allocate},
      {"cudaMallocPitch", 4, allocateRows},
      {"cudaOccupancyMaxPotentialBlockSize*", 3, suggestBlock},
      {"cudaOccupancyMaxActiveBlocks*", 2, countResidentBlocks},
      {"cudaDeviceGetAttribute", 2, getAttribute},
  };
  if (!nameOf(Call.Callee).starts_with("cuda") || Call.This.isPointer())
    return std::nullopt;
  return nameOf(Call.Callee).starts_with("cudaMem") ? callCudaCopy(M, Call)
                                                    : applyModel(Table, M, Call);
}

} // namespace dimcheck

// A thread's place in its tile, block, cluster and grid.

#include "extract/libraries/Libraries.h"
#include "model/Print.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace dimcheck {

using Extents = std::array<Term, NumAxes>;

static Term rankOf(TermPool &Terms, const Extents &Index, const Extents &Size) {
  Term Rank = Index.back();
  for (unsigned Axis = NumAxes - 1; Axis-- > 0;)
    Rank = Terms.wide(Op::Add, Terms.wide(Op::Mul, Rank, Size[Axis]), Index[Axis]);
  return Rank;
}

static Term volumeOf(TermPool &Terms, const Extents &Size) {
  return Terms.wide(Op::Mul, Terms.wide(Op::Mul, Size[0], Size[1]), Size[2]);
}

static Extents registers(TermPool &Terms, Register R) {
  return {Terms.special(R, 0), Terms.special(R, 1), Terms.special(R, 2)};
}

static Extents each(TermPool &Terms, Op Kind, const Extents &A, const Extents &B) {
  return {Terms.binary(Kind, A[0], B[0]), Terms.binary(Kind, A[1], B[1]),
          Terms.binary(Kind, A[2], B[2])};
}

Term threadRank(TermPool &Terms) {
  return rankOf(Terms, registers(Terms, Register::ThreadIdx), registers(Terms, Register::BlockDim));
}

/// Counts the registers in \p T as read.
static Term used(Machine &M, Term T) {
  for (Register R :
       {Register::ThreadIdx, Register::BlockIdx, Register::BlockDim, Register::GridDim})
    for (unsigned Axis = 0; T && Axis < NumAxes; ++Axis)
      if (T->uses(on(R, Axis)))
        M.Kernel->readRegister(R, Axis);
  return T;
}

static Extents clusterExtents(Machine &M) {
  Value Cluster = M.Known.ask(Question(&ParameterSlot::Cluster), [&] {
    Value Launched = M.Objects.lazy(Op::Parameter, "clusterDim");
    Launched.Rest->Index = ParameterSlot::Cluster;
    return Launched;
  });
  auto Extent = [&](unsigned Axis) {
    return M.Objects.asNumber(M.Objects.field(Cluster, axisName(Axis)), UnsignedType);
  };
  return {Extent(0), Extent(1), Extent(2)};
}

namespace {

enum class Level { Thread, Block, Cluster, Grid };

/// The place of one level within a higher one.
struct Nesting {
  Extents Index;
  Extents Size;
};

} // namespace

static Nesting nestingOf(Machine &M, Level Inner, Level Outer) {
  TermPool &Terms = M.Terms;
  Nesting Threads{registers(Terms, Register::ThreadIdx), registers(Terms, Register::BlockDim)};
  Nesting Blocks{registers(Terms, Register::BlockIdx), registers(Terms, Register::GridDim)};
  if (Inner == Level::Thread && Outer == Level::Block)
    return Threads;
  if (Inner == Level::Cluster)
    return {each(Terms, Op::Div, Blocks.Index, clusterExtents(M)),
            each(Terms, Op::Div, Blocks.Size, clusterExtents(M))};
  if (Outer == Level::Cluster)
    Blocks = {each(Terms, Op::Rem, Blocks.Index, clusterExtents(M)), clusterExtents(M)};
  if (Inner == Level::Block)
    return Blocks;
  return {each(Terms, Op::Add, each(Terms, Op::Mul, Blocks.Index, Threads.Size), Threads.Index),
          each(Terms, Op::Mul, Blocks.Size, Threads.Size)};
}

static Term rankWithin(Machine &M, Level Inner, Level Outer) {
  if (Inner != Level::Thread || Outer == Level::Block) {
    Nesting Place = nestingOf(M, Inner, Outer);
    return rankOf(M.Terms, Place.Index, Place.Size);
  }
  Term Before = M.Terms.wide(Op::Mul, rankWithin(M, Level::Block, Outer),
                             volumeOf(M.Terms, registers(M.Terms, Register::BlockDim)));
  return M.Terms.wide(Op::Add, Before, threadRank(M.Terms));
}

static Term countWithin(Machine &M, Level Inner, Level Outer) {
  if (Inner != Level::Thread || Outer == Level::Block)
    return volumeOf(M.Terms, nestingOf(M, Inner, Outer).Size);
  return M.Terms.wide(Op::Mul, countWithin(M, Level::Block, Outer),
                      countWithin(M, Level::Thread, Level::Block));
}

/// Members such as `block_rank`, `num_threads`, `dim_clusters` and `thread_index`.
static Meaning askLevel(Machine &M, const Invocation &Call, Level Outer) {
  StringRef Name = nameOf(Call.Callee);
  if (Name == "group_index") {
    Name = "block_index";
    Outer = Level::Grid;
  } else if (Name == "group_dim") {
    Name = Outer == Level::Block ? "dim_threads" : "dim_blocks";
  } else if (Name == "size" || Name == "group_size") {
    Name = "num_threads";
  }
  Level Inner = Name.contains("thread")    ? Level::Thread
                : Name.contains("block")   ? Level::Block
                : Name.contains("cluster") ? Level::Cluster
                                           : Level::Grid;
  if (Inner >= Outer)
    return std::nullopt;
  if (Name.ends_with("_rank"))
    return numberResult(M, Call, used(M, rankWithin(M, Inner, Outer)));
  if (Name.starts_with("num_"))
    return numberResult(M, Call, used(M, countWithin(M, Inner, Outer)));
  if (!Name.ends_with("_index") && !Name.starts_with("dim_"))
    return std::nullopt;
  Nesting Place = nestingOf(M, Inner, Outer);
  const Extents &Asked = Name.starts_with("dim_") ? Place.Size : Place.Index;
  return triple(Value::number(used(M, Asked[0])), Value::number(used(M, Asked[1])),
                Value::number(used(M, Asked[2])));
}

static std::optional<Integer> tileSize(const CXXRecordDecl *Group) {
  return nameOf(Group) == "thread_block_tile" ? templateValue(Group, "Size") : std::nullopt;
}

/// A tile is numbered within the group that it was cut from. Zero stands for the block.
static Integer parentSize(Machine &M, const Invocation &Call, const CXXRecordDecl *Tile) {
  const TemplateArgumentList &Arguments =
      cast<ClassTemplateSpecializationDecl>(Tile)->getTemplateArgs();
  if (Arguments.size() > 1 && Arguments[1].getKind() == TemplateArgument::Type)
    if (std::optional<Integer> Size = tileSize(Arguments[1].getAsType()->getAsCXXRecordDecl()))
      return *Size;
  Term Noted = Call.This.isPointer()
                   ? M.Objects.field(M.Objects.read(Call.This.Target), "#parent").Number
                   : nullptr;
  return Noted && Noted->isConstant() ? Noted->Value : 0;
}

static Meaning askTile(Machine &M, const Invocation &Call, const CXXRecordDecl *Tile, Term Lanes) {
  TermPool &Terms = M.Terms;
  StringRef Name = nameOf(Call.Callee);
  if (Name == "size" || Name == "num_threads" || Name == "group_size")
    return numberResult(M, Call, Lanes);
  if (Name == "thread_rank")
    return numberResult(M, Call, used(M, Terms.wide(Op::Rem, threadRank(Terms), Lanes)));
  if (Name.starts_with("shfl") && Call.Written.size() == 2 && Lanes->Value <= 32)
    return shuffle(M, Call, nullptr, argumentValue(M, Call, 0), numberArgument(M, Call, 1), Lanes);
  if (Name != "meta_group_rank" && Name != "meta_group_size")
    return std::nullopt;
  Integer Parent = parentSize(M, Call, Tile);
  Term Within =
      Parent ? Terms.wide(Op::Rem, threadRank(Terms), Terms.constant(Parent)) : threadRank(Terms);
  if (Name == "meta_group_size")
    Within = Parent ? Terms.constant(Parent) : countWithin(M, Level::Thread, Level::Block);
  return numberResult(M, Call, used(M, Terms.wide(Op::Div, Within, Lanes)));
}

Meaning callGroup(Machine &M, const Invocation &Call) {
  if (libraryOf(Call.Callee) != "cooperative_groups")
    return std::nullopt;
  if (isa<CXXConstructorDecl>(Call.Callee)) {
    if (Call.Written.size() == 1)
      M.Objects.write(Call.This.Target, argumentValue(M, Call, 0));
    return Value();
  }
  StringRef Name = nameOf(Call.Callee);
  const CXXRecordDecl *Group = classOfObject(Call);
  Level Outer = llvm::StringSwitch<Level>(nameOf(Group))
                    .Case("thread_block", Level::Block)
                    .Case("cluster_group", Level::Cluster)
                    .Case("grid_group", Level::Grid)
                    .Default(Level::Thread);
  std::optional<Integer> Lanes = tileSize(Group);
  if (Meaning Answer =
          Lanes ? askTile(M, Call, Group, M.Terms.constant(*Lanes)) : askLevel(M, Call, Outer))
    return Answer;
  if (Name == "sync" && Outer != Level::Thread)
    barrier(M, Name);
  if (Name == "tiled_partition" && Lanes)
    return Value::record({{"#parent", Value::number(M.Terms.constant(*Lanes))}});
  if (Name == "sync" || Name == "tiled_partition" || Name.starts_with("this_"))
    return resultOf(M, Call.Call, M.Objects.lazy(Op::Exchange, Name));
  if (isa<CXXConversionDecl>(Call.Callee))
    return resultOf(M, Call.Call, M.Objects.read(Call.This.Target));
  // A group whose kind is only known at run time may be the whole grid.
  if (Name.contains("rank") || Name.contains("index"))
    M.Kernel->noteReads(OnThread);
  return std::nullopt;
}

Term ptxRegister(Machine &M, StringRef Name) {
  struct Row {
    llvm::StringLiteral Index, Size;
    Level Inner, Outer;
  };
  static constexpr Row Table[] = {{"tid", "ntid", Level::Thread, Level::Block},
                                  {"ctaid", "nctaid", Level::Block, Level::Grid},
                                  {"cluster_ctaid", "cluster_nctaid", Level::Block, Level::Cluster},
                                  {"clusterid", "nclusterid", Level::Cluster, Level::Grid}};
  for (const Row &R : Table)
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      if (StringRef Stem = Name.drop_back(std::min<size_t>(Name.size(), 2));
          Name.ends_with(axisName(Axis)) && (Stem == R.Index || Stem == R.Size)) {
        Nesting Place = nestingOf(M, R.Inner, R.Outer);
        return used(M, (Stem == R.Index ? Place.Index : Place.Size)[Axis]);
      }
  if (Name == "laneid")
    return used(M, M.Terms.wide(Op::Rem, threadRank(M.Terms), M.Terms.constant(32)));
  if (Name == "cluster_ctarank" || Name == "__clusterRelativeBlockRank")
    return used(M, rankWithin(M, Level::Block, Level::Cluster));
  if (Name.starts_with("lanemask") || Name == "warpid" || Name == "tid")
    M.Kernel->noteReads(on(Register::ThreadIdx));
  if (Name == "smid" || Name == "ctaid" || Name.contains_insensitive("cluster"))
    M.Kernel->noteReads(on(Register::BlockIdx));
  return nullptr;
}

} // namespace dimcheck

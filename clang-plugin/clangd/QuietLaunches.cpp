#include "clangd/QuietLaunches.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"
#include <mutex>

namespace dimcheck::editor {
namespace {

constexpr size_t MaxRemembered = 1 << 20;

/// Hashes all of a launch that can bear on whether it has a finding, but no source location and no
/// term's Id, since every edit moves those. Each record without a base class is unpacked whole,
/// so that a new member does not compile until it is considered here.
class Fingerprint {
public:
  explicit Fingerprint(const KernelSummary &Kernel) {
    const auto &[Name, Reads, FirstRead, Accesses, Collectives, Assertions, Buffers, Definitions,
                 MaxThreads, MaxThreadsLoc, MaxThreadsMayVary, DeclaresSharedInAssembly,
                 IsOfTemplate, Declared, HiddenReads, Unmodelled] = Kernel;
    for (const Buffer &B : Buffers)
      add(B);
    add(Reads, Accesses, Collectives, Assertions, MaxThreads, MaxThreadsMayVary,
        DeclaresSharedInAssembly, IsOfTemplate, HiddenReads.Why, Unmodelled.Why);
    for (Term Defined : keysInOrder(Definitions))
      add(Defined);
  }

  /// Many launches share their kernel, so that is hashed apart, and once. The host's uses of
  /// buffers and the other launches are left out: a verdict that looks at them is never kept.
  Fingerprint(const Launch &L, const Fingerprint &OfKernel) : Shared(&OfKernel) {
    const auto &[Site, Reported, Callers, Kernel, Grid, Block, SharedBytes, Arguments, Buffers,
                 Conditions, Loops, Uses, SharedLimit, MayRaiseUnparsed, Cluster, Commas, Exchange,
                 Assumed, HasLooseLimit, IsSampled, Unmodelled] = L;
    add(OfKernel.key(), Site == Reported, Callers.size(), Grid.Axes, Block.Axes, SharedBytes,
        Conditions, Loops, SharedLimit, MayRaiseUnparsed, Cluster, Commas.size(), Exchange.size(),
        Assumed.Why, HasLooseLimit, IsSampled, Unmodelled.Why);
    for (Term Parameter : keysInOrder(Arguments))
      add(Parameter, Arguments.lookup(Parameter));
    for (const Buffer &B : Kernel->Buffers) {
      const auto &[Bytes, Allocated, Inferred, Object, Offset, Rows] = Buffers.lookup(&B);
      add(Bytes, Inferred, numberOf(Objects, Object), Offset, Rows);
    }
  }

  uint64_t key() const { return Hash >> 1; } // A DenseSet reserves the highest values.

private:
  template <typename Map> static llvm::SmallVector<Term> keysInOrder(const Map &ByTerm) {
    llvm::SmallVector<Term> Keys(llvm::make_first_range(ByTerm));
    llvm::sort(Keys, [](Term A, Term B) { return A->Id < B->Id; });
    return Keys;
  }

  /// Stands for \p Id, which edits change, so that only which ones are equal counts. Zero is none.
  static unsigned numberOf(llvm::DenseMap<unsigned, unsigned> &Met, unsigned Id) {
    return Id ? Met.try_emplace(Id, Met.size() + 1).first->second : 0;
  }

  /// Objects are known by the order in which they are met. True if this one is new.
  bool addIdentity(const void *Object) {
    unsigned Known = Shared ? Shared->Numbers.lookup(Object) : 0;
    auto [Entry, IsNew] = Numbers.try_emplace(Object, Numbers.size() + 1);
    add(uint64_t(Known) << 32 | Entry->second);
    return IsNew && !Known;
  }

  template <typename A, typename B, typename... More>
  void add(const A &First, const B &Second, const More &...Rest) {
    add(First);
    add(Second, Rest...);
  }
  template <typename T> void add(const T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      Hash = llvm::hash_combine(Hash, Value);
    } else {
      add(Value.size());
      for (const auto &Item : Value)
        add(Item);
    }
  }
  void add(Integer Value) { add(static_cast<uint64_t>(Value), static_cast<uint64_t>(Value >> 64)); }
  void add(Term T) {
    if (!addIdentity(T) || !T)
      return;
    const auto &[Value, Operands, Name, Id, Newest, Direct, Reach, Owner, Depth, Kind, Origin, Why,
                 Type] = *T;
    Hash = llvm::hash_combine(Hash, Name, Direct, Reach, Kind, Origin, Why, Type.Bits, Type.Signed,
                              Type.Float);
    // An unknown holds a location as its value, and an earlier input the Id of the present one.
    if (Kind == Op::Input)
      add(numberOf(Inputs, Origin == InputKind::Earlier ? Value + 1 : Id + 1));
    add(Kind == Op::Unknown || Origin == InputKind::Earlier ? 0 : Value, numberOf(Owners, Owner),
        Operands);
  }
  void add(const Buffer &B) {
    const auto &[Where, Name, Declared, Bytes, ElementBytes] = B;
    if (addIdentity(&B))
      add(Where, Name, Bytes, ElementBytes);
  }
  void add(const Event &E) {
    const auto &[Loc, Order, Guards, Loops] = E;
    add(Order, Guards, Loops);
  }
  void add(const Access &A) {
    add(static_cast<const Event &>(A), A.How, *A.Target, A.Offset, A.Bytes, A.Stored, A.Subscripts);
  }
  void add(const Collective &C) {
    add(static_cast<const Event &>(C), C.How, C.Name, C.Block, C.Mask, C.SourceLane, C.Result);
  }
  void add(const Guard &G) {
    const auto &[Condition, Loc] = G;
    add(Condition);
  }
  void add(const Loop &L) {
    const auto &[Counter, Condition] = L;
    add(Counter, Condition);
  }
  void add(const Subscript &S) {
    const auto &[Index, Extent] = S;
    add(Index, Extent);
  }
  void add(const Dimension &D) {
    const auto &[Size, Given, Passed, Chosen, Divisor, RoundedUp, RoundUp] = D;
    add(Size, Given, Passed, Divisor, RoundedUp, RoundUp.Text.empty());
  }

  const Fingerprint *Shared = nullptr;
  llvm::hash_code Hash = 0;
  llvm::DenseMap<const void *, unsigned> Numbers;
  llvm::DenseMap<unsigned, unsigned> Inputs, Objects, Owners;
};

/// clangd analyses several files at once.
class SharedSet {
public:
  bool contains(uint64_t Key) {
    std::scoped_lock Guard(Lock);
    return Keys.contains(Key);
  }
  void insert(uint64_t Key) {
    std::scoped_lock Guard(Lock);
    if (Keys.size() >= MaxRemembered)
      Keys.clear();
    Keys.insert(Key);
  }

private:
  std::mutex Lock;
  llvm::DenseSet<uint64_t> Keys;
};

} // namespace

std::vector<Verdict> judgeChangedLaunches(const FileModel &Model, Judge &Judgement) {
  static auto *Quiet = new SharedSet;
  llvm::DenseMap<const KernelSummary *, Fingerprint> Kernels;
  std::vector<Verdict> Verdicts(Model.Launches.size());
  for (auto [L, V] : llvm::zip(Model.Launches, Verdicts)) {
    const Fingerprint &OfKernel = Kernels.try_emplace(L.Kernel, *L.Kernel).first->second;
    uint64_t Key = Fingerprint(L, OfKernel).key();
    if (Quiet->contains(Key))
      continue;
    V = Judgement.judge(L);
    if (!V.foundAny() && !V.LookedAround)
      Quiet->insert(Key);
  }
  return Verdicts;
}

} // namespace dimcheck::editor

#ifndef DIMCHECK_ANALYSIS_LAUNCHCASE_H
#define DIMCHECK_ANALYSIS_LAUNCHCASE_H

#include "analysis/BoundAccess.h"
#include "analysis/Findings.h"
#include "analysis/InputSpace.h"

namespace dimcheck {

/// Inputs that reach the launch, and what it is there.
struct Sample {
  Assignment Inputs;
  Dim3 Grid{};
  Dim3 Block{};
  std::optional<Refusal> Refused;
  /// The host's unsigned arithmetic wrapped on the way to the shape.
  bool Wrapped = false;
  /// One of the few that the costlier searches run on.
  bool Typical = false;
  /// Its sizes differ, and any usual tile divides them.
  bool Round = false;
  /// So large that a kernel's own arithmetic may overflow.
  bool Huge = false;

  bool runs() const { return !Refused && !Wrapped; }
  Integer size(Register R, unsigned Axis) const {
    return (R == Register::ThreadIdx ? Block : Grid)[Axis];
  }
};

/// One launch joined with its kernel: what every question about it starts from.
class LaunchCase {
public:
  /// \p Grid and \p Block need not be \p L's own, so that a repair can be tried.
  LaunchCase(const Launch &L, Shape Grid, Shape Block, TermPool &Terms, Valuation &Values);

  /// Why no sample could be had. Empty if there are some.
  llvm::StringRef obstacle() const { return Obstacle; }
  /// Whether the obstacle is a condition that is not modelled.
  bool hasUnknownCondition() const { return UnknownCondition; }
  bool isUnreachable() const { return Unreachable; }
  /// Why the shape or a global store is not modelled. Empty if all are.
  std::string unmodelled() const;
  bool outOfSteps() const { return Values.work() > WorkLimit; }
  void grantSteps(uint64_t Steps) { WorkLimit = Values.work() + Steps; }

  /// Makes \p S the sample that terms are evaluated at.
  void enter(const Sample &S);
  /// The sample nearest to \p Wanted, entered. Empty if there is none.
  std::optional<Sample> sampleNear(Assignment Wanted, Term First = nullptr);
  /// The smallest sample near \p From that still \p Fails, entered.
  Sample shrink(Sample From, llvm::function_ref<bool(const Sample &)> Fails);
  /// Names the inputs of the shape and of \p About.
  Witness witness(const Sample &S, llvm::ArrayRef<Term> About = {}) const;

  /// The inputs that decide \p Roots on the branches that the current sample takes.
  TermSet activeInputs(llvm::ArrayRef<Term> Roots);
  /// Whether \p D is 1 at \p S because it was given no extent, rather than by computation.
  bool isFlat(const Dimension &D);
  bool isCapped(Term Input) const { return Capped.contains(Input); }
  /// Whether \p Input stands for an extent that is not known, or that was chosen out of sight.
  bool isHidden(Term Input) const { return Hidden.contains(Input); }
  /// Whether \p Input keeps one usual value: it is hidden, or it only tunes the block size.
  bool isHeld(Term Input) const { return Held.contains(Input); }

  /// Whether the grid has room for a last, partial block's worth of \p Input. Kernels need not
  /// cope with odd values of other sizes.
  bool roundsUp(Term Input) const { return RoundedUp.contains(Input); }

  /// The threads of \p S, and the iterations of those loops of \p A that \p Used depend on.
  /// \p Adjust may change the threads' ranges before the iterations are counted.
  Box threads(const Sample &S, const BoundAccess &A, llvm::ArrayRef<Term> Used,
              llvm::function_ref<void(Box &)> Adjust = nullptr);
  /// The thread that the valuation is at.
  Thread currentThread();
  /// A term that equals \p Value until the next call, for use in conditions.
  Term probe(Integer Value);
  Definition definitionOf(Term T);

  /// Set once an answer has depended on the host code around the launch.
  bool UsedPositions = false;

  const Launch &L;
  const KernelSummary &Kernel;
  Shape Grid;
  Shape Block;
  TermPool &Terms;
  Valuation &Values;
  std::vector<BoundAccess> Accesses;
  TermSet ShapeInputs;
  /// The inputs that the shape, the extents or the buffers' sizes depend on.
  TermSet SizeInputs;
  std::unique_ptr<InputSpace> Space;
  std::vector<Sample> Samples;

private:
  void prepareShape(Shape &S);
  void findTuningInputs();
  void findRoundedInputs();
  void collectInputs();
  void chooseSamples();
  Sample *addSample(Assignment Wanted, Term First = nullptr);
  void varyInput(Term Input, const Assignment &Typical, const Assignment &Least);
  /// The largest value of \p Input that gives the grid of \p From. Empty if it never grows.
  std::optional<Integer> lastBeforeGrowth(Term Input, const Assignment &From);
  void limitIterations(Box &Space, const Loop &Around);

  Substitution Arguments;
  Term Probe;
  TermSet Capped;
  TermSet Hidden;
  TermSet RoundedUp;
  llvm::SmallDenseMap<Term, Integer, 4> Held;
  std::string Obstacle;
  bool Unreachable = false;
  bool UnknownCondition = false;
  uint64_t WorkLimit = 0;
  uint64_t SamplingLimit = 0;
};

/// Why the driver would refuse this shape for \p Kernel, if it would.
std::optional<Refusal> refusalOf(const Dim3 &Grid, const Dim3 &Block, const KernelSummary &Kernel);
/// The condition under which the driver accepts the launch.
Term acceptance(LaunchCase &Case);

inline bool isSubset(const TermSet &Part, const TermSet &Whole) {
  return llvm::all_of(Part, [&](Term T) { return Whole.contains(T); });
}

} // namespace dimcheck

#endif

#ifndef DIMCHECK_ANALYSIS_FACTS_SAMPLES_H
#define DIMCHECK_ANALYSIS_FACTS_SAMPLES_H

#include "analysis/facts/Device.h"
#include "analysis/facts/Inputs.h"

namespace dimcheck {

/// Inputs that may reach the launch, and what it is there.
struct Sample {
  Assignment Chosen;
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

/// Inputs at which the launch is reached and goes wrong, and its shape there.
struct Witness {
  llvm::SmallVector<std::pair<std::string, Integer>, 2> Inputs;
  Dim3 Grid{};
  Dim3 Block{};
};

/// The inputs at which a launch is tried: usual sizes, and sizes around each divisor, branch and
/// limit, each moved as little as it must be to meet the conditions on the way to the launch.
class Samples {
public:
  Samples(const BoundLaunch &Bound, const Inputs &Roles, Valuation &Values);

  /// Why there is no sample, if there is none.
  const Doubt &obstacle() const { return Obstacle; }
  /// Whether it is proved that no input reaches the launch.
  bool isUnreachable() const { return Unreachable; }

  /// Usual sizes, among them all that are Typical.
  llvm::ArrayRef<Sample> usual() const { return llvm::ArrayRef(Taken).take_front(NumUsual); }
  /// Those and the boundaries, which are chosen on first use. That enters other samples.
  llvm::ArrayRef<Sample> all();
  /// Why all() lacks some of the samples that it should have, if it does.
  Doubt shortfall() const;

  /// Makes \p S the sample that terms are evaluated at.
  void enter(const Sample &S) const;
  /// The sample at exactly \p Chosen, entered. Empty if that does not reach the launch.
  std::optional<Sample> at(const Assignment &Chosen) const;
  /// The sample nearest to \p Wanted, entered. Empty if there is none.
  std::optional<Sample> near(Assignment Wanted, Term First = nullptr) const;
  /// The smallest sample near \p From that still \p Fails, entered.
  Sample shrink(Sample From, llvm::function_ref<bool(const Sample &)> Fails) const;
  /// Names the inputs of the shape and of \p About.
  Witness witness(const Sample &S, llvm::ArrayRef<Term> About = {}) const;

private:
  Sample *add(Assignment Wanted, Term First = nullptr);
  Sample *vary(Assignment From, Term Input, Integer Value);
  bool addFirst();
  void addUsual(Term Input);
  void avoidClipping();
  void addModes();
  void addRounds();
  void addBoundaries(Term Input);
  void addGrowth(Term Input, const Assignment &From);
  void addLastIteration(Term Counter, const Assignment &From);
  void addMultiples();

  const BoundLaunch &Bound;
  const Inputs &Roles;
  InputSpace &Space;
  Valuation &Values;
  /// Never reallocated, so that references to samples last.
  std::vector<Sample> Taken;
  size_t NumUsual = 0;
  /// The products in the grid of two sizes that are computed.
  llvm::SmallVector<Term, 2> Areas;
  /// What single inputs are varied from: round sizes, sizes with remainders, and small ones.
  Assignment Even, Odd, Least;
  /// As Odd, whose sizes are multiples of 8, but with a remainder in each product of sizes too.
  Assignment OddFactors;
  Doubt Obstacle;
  uint64_t WorkLimit = 0;
  bool Unreachable = false;
  bool Complete = false;
  bool CutShort = false;
};

} // namespace dimcheck

#endif

// Enough of CUDA to run a generated program whose threads work together. A value is a sum of hashed
// inputs, so that a lost or repeated element shows in the result.
#ifndef DIMCHECK_TEST_DIFFERENTIAL_BLOCK_HOST_H
#define DIMCHECK_TEST_DIFFERENTIAL_BLOCK_HOST_H

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

/// Thrown by an assertion that fails.
struct Stopped {};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

struct Value {
  unsigned long Sum = 0;
  /// It takes in unset memory, or a lane that does not exist.
  bool Undefined = false;

  Value(unsigned long Sum = 0) : Sum(Sum) {}
  void operator+=(Value Other) {
    Sum += Other.Sum;
    Undefined |= Other.Undefined;
  }
};

struct Input {
  Value operator[](long Index) const;
};

/// The kernel's one shared array.
struct Shared {
  struct Slot {
    long Index;
    operator Value() const;
    void operator=(Value New) const;
    void operator+=(Value More) const {
      More += *this;
      *this = More;
    }
  };
  Slot operator[](long Index) const { return {Index}; }
};

/// Each block means to give the sum of \p Share elements of the first \p Count.
void sums(long Count, long Share);
/// What the shared array holds is of no more use.
void expires();
void barrier(int Line);
Value shuffle(Value Sent, int Operand, bool Down);

struct Launch {
  void (*Run)(Value *, Input, int);
  dim3 Grid, Block;
  /// Records the launch. The oracle runs its threads later.
  void operator()(Value *Out, Input In, int W) const;
};

using Program = void (*)(Value *, Input, int W, int H);
extern const Program programs[];

inline int min(int A, int B) { return A < B ? A : B; }

#define __global__
#define __device__
#define __syncthreads() barrier(__LINE__)
#define __shfl_down_sync(mask, value, distance) shuffle(value, distance, true)
#define __shfl_xor_sync(mask, value, bits) shuffle(value, bits, false)
#define assert(condition) ((condition) ? void() : throw Stopped())

#endif

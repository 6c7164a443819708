// Enough of CUDA to run a generated program as C++. Pointers hold no data: they tell the oracle
// which element each thread touches. No library header is included, so batches compile quickly.
#ifndef DIMCHECK_TEST_DIFFERENTIAL_HOST_H
#define DIMCHECK_TEST_DIFFERENTIAL_HOST_H

using size_t = decltype(sizeof 0);

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

struct Inputs {
  long w, h, d, threads, fast, sms;
};

/// Thrown by an assertion that fails.
struct Stopped {};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
extern Inputs inputs;
extern size_t dynamicBytes;

/// The program means to write each element of an array of these extents once.
void fills(long W, long H = 1, long D = 1);
/// The running thread has passed its guards with these coordinates.
void at(long X, long Y = 0, long Z = 0);
/// \p Size is negative for a buffer that the program does not allocate.
void touch(const char *How, const char *Buffer, long Index, long Size);

struct Pointer {
  const char *Name = "";
  long Size = -1;
  long Offset = 0;

  struct Element;
  Pointer operator+(long Count) const { return {Name, Size, Offset + Count}; }
  Element operator[](long Index) const;
  Element operator*() const;
};

struct Pointer::Element {
  Pointer Place;
  operator float() const;
  void operator=(float) const;
  void operator=(const Element &Other) const { *this = float(Other); }
  void operator+=(float Value) const { *this = *this + Value; }
};

struct Matrix {
  const char *Name;
  long Rows, Columns;

  struct Row {
    const Matrix &Of;
    long Index;
    Pointer::Element operator[](long Column) const;
  };
  Row operator[](long Index) const { return {*this, Index}; }
};

struct Launch {
  using Kernel = void (*)(Pointer, Pointer, long, long, long);
  Kernel Run;
  int MaxThreads;
  dim3 Grid, Block;
  size_t SharedBytes = 0;
  /// Records the launch. The oracle runs its threads later.
  void operator()(Pointer Out, Pointer In, long W, long H, long D) const;
};

using Program = void (*)(Pointer, Pointer);
extern const Program programs[];

inline void __stcs(Pointer To, float Value) { *To = Value; }
inline void atomicAdd(Pointer To, float Value) { *To += Value; }
#define memcpy(to, from, bytes) (*(to) = *(from))
/// A sum that takes in an element counts as having written it.
inline void atomicAdd(float *, const Pointer::Element &Part) {
  Pointer{"out", Part.Place.Size}[Part.Place.Offset] = float(Part);
}

template <typename T> T min(T A, T B) { return A < B ? A : B; }
inline double ceil(double Value) { return __builtin_ceil(Value); }

#define __global__
#define __device__
#define __launch_bounds__(threads)
#define assert(condition) ((condition) ? void() : throw Stopped())
#define cudaMalloc(address, bytes) (*(address) = {#address + 1, long((bytes) / sizeof(float))})
#define cudaDeviceGetAttribute(address, attribute, device) (*(address) = int(inputs.sms))

#endif

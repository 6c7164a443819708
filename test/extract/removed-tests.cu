// RUN: %outcomes %s

// An assertion that the build turns off still says which sizes the author expects.

#define EMPTY(x)
#define VOID_ASSERT(x) ((void)0)
#define ONCE(x) do { } while (0)
#define NEVER(x) while (false) log(x)
#define TYPED(x) (void)sizeof(x)
#define DCHECK_EQ(a, b) {}
#define UNUSED(x) (void)(x)
#define TRACE(...)
#define RUN(...) [&] { __VA_ARGS__ }()
void log(bool);

__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  VOID_ASSERT(i < n + 256);
  if (i < n)
    out[i] = 0;
}

void empty(float *out, int n) {
  EMPTY(n % 256 == 0);
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

void noSemicolon(float *out, int n) {
  EMPTY(n % 256 == 0)
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

void cast(float *out, int n) {
  VOID_ASSERT((n & 255) == 0);
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

void once(float *out, int n) {
  ONCE(n <= 256);
  fill<<<1, 256>>>(out, n); // grid-coverage: undecided
}

void never(float *out, int n) {
  NEVER(n % 256 == 0);
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

void typed(float *out, int n) {
  TYPED(n % 256 == 0);
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

void twoOperands(float *out, int n) {
  DCHECK_EQ(n % 256, 0)
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

void skipped(float *out, int n) {
#ifdef DEBUG
  assert(n % 256 == 0);
#endif
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

struct Shape {
  int n;
  void run(float *out) const;
};

void byReference(float *out, const Shape &shape) {
  EMPTY(shape.n % 256 == 0);
  fill<<<shape.n / 256, 256>>>(out, shape.n); // grid-coverage: undecided unseen-check
}

void byPointer(float *out, const Shape *shape) {
  EMPTY(shape->n % 256 == 0);
  fill<<<shape->n / 256, 256>>>(out, shape->n); // grid-coverage: undecided unseen-check
}

void Shape::run(float *out) const {
  EMPTY(n % 256 == 0);
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: undecided unseen-check
}

void inArgument(float *out, int n) {
  RUN(ONCE(n % 256 == 0);
      fill<<<n / 256, 256>>>(out, n);); // grid-coverage: undecided unseen-check
}

void saysNothingOfRemainders(float *out, int n, int other) {
  VOID_ASSERT(n > 0);
  EMPTY(other % 256 == 0);
  UNUSED(n);
  TRACE("%d", n % 256);
#ifdef VERBOSE
  if (n < 10)
    log(true);
#endif
  fill<<<n / 256, 256>>>(out, n); // grid-coverage: finding
}

void roundsUp(float *out, int n) {
  EMPTY(n % 4 == 0);
  fill<<<(n + 255) / 256, 256>>>(out, n); // grid-coverage: clean
}

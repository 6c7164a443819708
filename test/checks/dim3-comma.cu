// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}
// RUN: %tidy %s -- -std=c++20 | %{check}

// Every position in which a comma can drop a size. Fixes are in dim3-comma-fixes.test.

#include <cstdio>
#include <vector>

__global__ void hidden(float *data);
void plan(dim3 shape);
int columns();
int rows();

void initialiser() {
  dim3 block = (32, 8);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (8, 1, 1), not (32, 8, 1) [dimcheck-dim3-comma]
}

void threeOperands(int nx, int ny, int nz) {
  const dim3 grid = (nx, ny, nz);
  // CHECK: :[[@LINE-1]]:22: warning: comma operator makes this shape (nz, 1, 1), not (nx, ny, nz) [dimcheck-dim3-comma]
}

void doubledParentheses() {
  dim3 block((32, 4));
  // CHECK: :[[@LINE-1]]:15: warning: comma operator makes this shape (4, 1, 1), not (32, 4, 1) [dimcheck-dim3-comma]
}

void insideBraces() {
  dim3 block{(32, 4)};
  // CHECK: :[[@LINE-1]]:15: warning: comma operator makes this shape (4, 1, 1), not (32, 4, 1) [dimcheck-dim3-comma]
}

void oneOfSeveralArguments() {
  dim3 block((8, 4), 2);
  // CHECK: :[[@LINE-1]]:15: warning: comma operator makes this shape (4, 2, 1), not (8, 4, 2) [dimcheck-dim3-comma]
}

void assignment(dim3 &block) {
  block = (64, 2);
  // CHECK: :[[@LINE-1]]:12: warning: comma operator makes this shape (2, 1, 1), not (64, 2, 1) [dimcheck-dim3-comma]
}

// Without parentheses it is the first operand that survives.
void bareAssignment(dim3 &block) {
  block = 64, 2;
  // CHECK: :[[@LINE-1]]:11: warning: comma operator makes this shape (64, 1, 1), not (64, 2, 1) [dimcheck-dim3-comma]
}

void oneAxis(dim3 &block) {
  block.x = (64, 2);
  // CHECK: :[[@LINE-1]]:14: warning: comma operator makes this shape (2, 1, 1), not (64, 2, 1) [dimcheck-dim3-comma]
}

struct Tiling {
  dim3 block = (16, 4);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (4, 1, 1), not (16, 4, 1) [dimcheck-dim3-comma]
  dim3 grid;
  Tiling(int nx, int ny) : grid((nx, ny)) {}
  // CHECK: :[[@LINE-1]]:34: warning: comma operator makes this shape (ny, 1, 1), not (nx, ny, 1) [dimcheck-dim3-comma]
};

dim3 returned(int nx, int ny) {
  return (nx / 16, ny / 16);
  // CHECK: :[[@LINE-1]]:11: warning: comma operator makes this shape (ny / 16, 1, 1), not (nx / 16, ny / 16, 1) [dimcheck-dim3-comma]
}

dim3 returnedBare(int nx, int ny) {
  return nx, ny;
  // CHECK: :[[@LINE-1]]:10: warning: comma operator makes this shape (ny, 1, 1), not (nx, ny, 1) [dimcheck-dim3-comma]
}

void argument() {
  plan((columns(), rows()));
  // CHECK: :[[@LINE-1]]:9: warning: comma operator makes this shape (rows(), 1, 1), not (columns(), rows(), 1) [dimcheck-dim3-comma]
}

void defaultArgument(dim3 block = (8, 8, 4));
// CHECK: :[[@LINE-1]]:36: warning: comma operator makes this shape (4, 1, 1), not (8, 8, 4) [dimcheck-dim3-comma]

// The default argument is reported where it is written, and not at each use.
void usesDefault() {
  defaultArgument();
  defaultArgument();
}

void conditional(bool wide) {
  dim3 block = wide ? (64, 4) : (16, 8);
  // CHECK: :[[@LINE-1]]:24: warning: comma operator makes this shape (4, 1, 1), not (64, 4, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE-2]]:34: warning: comma operator makes this shape (8, 1, 1), not (16, 8, 1) [dimcheck-dim3-comma]
}

void arrayElement() {
  dim3 candidates[] = {dim3(8, 8), (32, 2)};
  // CHECK: :[[@LINE-1]]:37: warning: comma operator makes this shape (2, 1, 1), not (32, 2, 1) [dimcheck-dim3-comma]
}

void containerElement(std::vector<dim3> &candidates) {
  candidates.push_back((32, 2));
  // CHECK: :[[@LINE-1]]:25: warning: comma operator makes this shape (2, 1, 1), not (32, 2, 1) [dimcheck-dim3-comma]
}

void launchConfiguration(float *data) {
  hidden<<<(20, 10), 128>>>(data);
  // CHECK: :[[@LINE-1]]:13: warning: comma operator makes this shape (10, 1, 1), not (20, 10, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE-2]]:3: note: 'hidden' is launched with it here
}

void extendedConfiguration(cudaLaunchConfig_t &config) {
  config.blockDim = (32, 4);
  // CHECK: :[[@LINE-1]]:22: warning: comma operator makes this shape (4, 1, 1), not (32, 4, 1) [dimcheck-dim3-comma]
}

// The comma is found on its way through an integer, too.
void throughInteger(float *data) {
  int threads = (16, 8);
  // CHECK: :[[@LINE-1]]:18: warning: comma operator makes this shape (8, 1, 1), not (16, 8, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+1]]:3: note: 'hidden' is launched with it here
  hidden<<<1, threads>>>(data);
}

#define TILE_SHAPE (32, 16)
void objectMacro() {
  dim3 block = TILE_SHAPE;
  // CHECK: :[[@LINE-1]]:16: warning: comma operator makes this shape (16, 1, 1), not (32, 16, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE-4]]:21: note: expanded from macro 'TILE_SHAPE'
}

#define SHAPE(x, y) (x, y)
void functionMacro() {
  dim3 block = SHAPE(32, 16);
  // CHECK: :[[@LINE-1]]:22: warning: comma operator makes this shape (16, 1, 1), not (32, 16, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE-4]]:22: note: expanded from macro 'SHAPE'
}

using Extent = dim3;
void alias() {
  Extent block = (4, 8);
  // CHECK: :[[@LINE-1]]:19: warning: comma operator makes this shape (8, 1, 1), not (4, 8, 1) [dimcheck-dim3-comma]
}

void lambda() {
  auto choose = [](int side) -> dim3 { return (side, 2); };
  // CHECK: :[[@LINE-1]]:48: warning: comma operator makes this shape (2, 1, 1), not (side, 2, 1) [dimcheck-dim3-comma]
}

// Two instantiations, one warning.
template <typename T> void instantiatedTwice(T *) {
  dim3 block = (32, 2);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (2, 1, 1), not (32, 2, 1) [dimcheck-dim3-comma]
}
template void instantiatedTwice(float *);
template void instantiatedTwice(double *);

// A template in a header may never be instantiated in this file.
template <int Side> void neverInstantiated() {
  dim3 block = (Side, Side);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (Side, 1, 1), not (Side, Side, 1) [dimcheck-dim3-comma]
}

static const dim3 globalBlock = (128, 2);
// CHECK: :[[@LINE-1]]:34: warning: comma operator makes this shape (2, 1, 1), not (128, 2, 1) [dimcheck-dim3-comma]

// Harmless today, but wrong as soon as a number is edited.
void allOnes() {
  dim3 grid = (1, 1, 1);
  // CHECK: :[[@LINE-1]]:16: warning: comma operator drops all sizes but one; the shape is (1, 1, 1) only because they are all 1 [dimcheck-dim3-comma]
}

// Silent: these say what they mean.
void properConstruction(int nx, int ny) {
  dim3 a(nx, ny), b = {32, 8}, c = dim3(nx, ny), d = (nx), e = (dim3(nx, ny));
}

// Silent: the left operand is there for its effect.
void sideEffects(int nx, int calls) {
  dim3 a = (printf("choosing\n"), nx);
  dim3 b = (++calls, nx);
  dim3 c = ((void)calls, nx);
  dim3 d = (cudaDeviceSynchronize(), nx);
}

// Silent: a whole dim3 survives.
void wholeShape(int nx) { dim3 block = (nx, dim3(16, 16)); }

// Silent: commas that join statements.
void joinedStatements(dim3 &block, dim3 &grid) {
  block.x = 16, block.y = 16;
  for (grid = 1, block = 32; block.x < 512; block.x *= 2, ++grid.x)
    plan(block);
}

// Silent: not a launch size.
struct Size3 {
  Size3(int x, int y = 1, int z = 1);
};
void lookAlike() {
  Size3 size = (3, 4);
  int last = (3, 4);
}

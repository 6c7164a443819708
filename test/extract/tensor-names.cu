// RUN: not %dimcheck --no-cache %s | FileCheck %s

// A witness names a size as the source does, even where its tensor and its axis have no name.

#include "Inputs/clear.cuh"
#include <torch/extension.h>

int chosenAxis();

void alongChosenAxis(at::Tensor x) {
  int64_t axis = chosenAxis() - 1;
  clear<<<(x.size(axis) + 127) / 128 * 32, 128>>>(x.data_ptr<float>(), x.size(axis));
  // CHECK: with x.size(axis) = {{[0-9]+}},
}

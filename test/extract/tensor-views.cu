// RUN: %outcomes %s

// A view has the sizes of its tensor, even where nothing says how many those are.

#include "Inputs/clear.cuh"
#include <torch/extension.h>

int up(int64_t n) { return (n + 127) / 128; }

void transposed(at::Tensor t, float *x, float *y, float *z) {
  clear<<<up(t.size(1)), 128>>>(x, t.transpose(0, 1).size(0));     // grid-coverage: clean
  clear<<<up(t.size(-2)), 128>>>(y, t.transpose(-1, -2).size(-1)); // grid-coverage: clean
  clear<<<t.size(0) / 128, 128>>>(z, t.t().contiguous().size(1));  // grid-coverage: finding
}

// Which axis is the last depends on the rank.
void mixedEnds(at::Tensor t, float *x) {
  clear<<<up(t.size(0)), 128>>>(x, t.transpose(0, -1).size(-1)); // grid-coverage: undecided
}

void axisAdded(at::Tensor t, float *x, float *y, float *z) {
  clear<<<up(t.size(0)), 128>>>(x, t.unsqueeze(0).size(1));    // grid-coverage: clean
  clear<<<up(t.size(-1)), 128>>>(y, t.unsqueeze(-1).size(-2)); // grid-coverage: clean
  clear<<<t.numel() / 128, 128>>>(z, t.unsqueeze(1).numel());  // grid-coverage: finding
}

void axisRemoved(at::Tensor t, float *x, float *y, float *z) {
  clear<<<up(t.size(2)), 128>>>(x, t.select(1, 0).size(1));    // grid-coverage: clean
  clear<<<up(t.size(-2)), 128>>>(y, t.select(-1, 0).size(-1)); // grid-coverage: clean
  clear<<<t.size(1) / 128, 128>>>(z, t[3].size(0));            // grid-coverage: finding
}

void knownRank(int64_t rows, int64_t columns, float *x, float *y) {
  at::Tensor t = torch::zeros({rows, columns});
  clear<<<up(columns), 128>>>(x, t[0].numel());        // grid-coverage: clean
  clear<<<rows / 128, 128>>>(y, t.select(-1, 0).numel()); // grid-coverage: finding
}

void resized(at::Tensor t, int64_t n, float *x, float *y, float *z) {
  clear<<<up(n), 128>>>(x, t.narrow(0, 1, n).size(0));         // grid-coverage: clean
  clear<<<up(t.size(1)), 128>>>(y, t.narrow(0, 1, n).size(1)); // grid-coverage: clean
  clear<<<up(n), 128>>>(z, t.expand({n, 4}).numel());          // grid-coverage: finding
}

void withNumber(at::Tensor t, at::Tensor other, float *x, float *y) {
  clear<<<up(t.numel()), 128>>>(x, (1 + t * 2).numel()); // grid-coverage: clean
  // Two tensors may broadcast.
  clear<<<up(t.numel()), 128>>>(y, (t * other).numel()); // grid-coverage: undecided
}

void selectedByData(at::Tensor t, float *x, float *y) {
  int64_t kept = t.masked_select(t > 0).numel(), set = t.nonzero().size(0);
  clear<<<kept / 128, 128>>>(x, kept); // grid-coverage: finding
  clear<<<set / 128, 128>>>(y, set);   // grid-coverage: finding
}

void rowsOfAnyRank(at::Tensor t, float *x, float *y) {
  int64_t rows = t.numel() / t.size(-1);
  clear<<<rows / 128, 128>>>(x, rows); // grid-coverage: finding
  clear<<<up(rows), 128>>>(y, rows);   // grid-coverage: clean
}

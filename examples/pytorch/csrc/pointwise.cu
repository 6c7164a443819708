// An extension with one right launch and one wrong one. THREADS comes from setup.py.

#include <ATen/ceil_div.h>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

template <class T> __global__ void square(const T *in, T *out, int64_t count) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = in[i] * in[i];
}

torch::Tensor squared(const torch::Tensor &x) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous() && x.numel() > 0, "a dense CUDA tensor is needed");
  const at::cuda::CUDAGuard guard(x.device());
  torch::Tensor result = torch::empty_like(x);
  const int64_t count = x.numel();
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "squared", [&] {
    square<<<at::ceil_div<int64_t>(count, THREADS), THREADS, 0, at::cuda::getCurrentCUDAStream()>>>(
        x.data_ptr<scalar_t>(), result.data_ptr<scalar_t>(), count);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return result;
}

// Wrong: the grid has a thread for each point, and the kernel needs one for each coordinate.
torch::Tensor squaredPoints(const torch::Tensor &points) {
  TORCH_CHECK(points.dim() == 2 && points.size(0) > 0 && points.size(1) == 3, "n x 3 is needed");
  const at::cuda::CUDAGuard guard(points.device());
  const torch::Tensor dense = points.contiguous();
  torch::Tensor result = torch::empty_like(dense);
  const int64_t n = points.size(0);
  AT_DISPATCH_FLOATING_TYPES(points.scalar_type(), "squared_points", [&] {
    square<<<(n + THREADS - 1) / THREADS, THREADS, 0, at::cuda::getCurrentCUDAStream()>>>(
        dense.data_ptr<scalar_t>(), result.data_ptr<scalar_t>(), 3 * n);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return result;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("squared", &squared);
  m.def("squared_points", &squaredPoints);
}

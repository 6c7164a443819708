// What the analysis and extensions rely on. It must hold for PyTorch's headers and the built-in ones.
#include <ATen/ATen.h>
#include <ATen/AccumulateType.h>
#include <ATen/ceil_div.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/detail/KernelUtils.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/types.h>

using at::IntArrayRef, at::Tensor, at::TensorBase, at::TensorOptions;
using Format = std::optional<at::MemoryFormat>;

int64_t (TensorBase::*counts[])() const = {&TensorBase::dim, &TensorBase::numel, &TensorBase::element_size};
int64_t (TensorBase::*extents[])(int64_t) const = {&TensorBase::size, &TensorBase::stride};
IntArrayRef (TensorBase::*lists[])() const = {&TensorBase::sizes, &TensorBase::strides};
float *(TensorBase::*pointer)() const = &TensorBase::data_ptr<float>;
Tensor (Tensor::*shapers[])(IntArrayRef) const = {&Tensor::view, &Tensor::reshape, &Tensor::permute};
Tensor (Tensor::*makers[])(IntArrayRef, TensorOptions) const = {&Tensor::new_empty, &Tensor::new_zeros};
Tensor (*filled[])(IntArrayRef, TensorOptions) = {at::zeros, at::ones, torch::zeros, torch::ones};
Tensor (*unfilled[])(IntArrayRef, TensorOptions, Format) = {at::empty, torch::empty};
Tensor (*like[])(const Tensor &, TensorOptions, Format) = {at::empty_like, at::zeros_like, torch::ones_like};
int (*blocks)(int64_t, int64_t) = at::cuda::detail::GET_BLOCKS;

static_assert(at::cuda::detail::CUDA_NUM_THREADS == 1024 && C10_WARP_SIZE == 32);
static_assert(sizeof(at::Half) == 2 && sizeof(at::BFloat16) == 2 && sizeof(c10::complex<float>) == 8);
static_assert(int(at::kLong) == 4 && int(at::kFloat) == 6 && int(at::kBFloat16) == 15);
static_assert(std::is_same_v<at::acc_type<at::Half, true>, float>);
static_assert(std::is_same_v<at::acc_type<float, true>, float>);
static_assert(std::is_same_v<at::acc_type<float, false>, double>);
static_assert(std::is_same_v<at::acc_type<int, true>, int64_t>);

template <class T> __global__ void sum(at::PackedTensorAccessor32<T, 2, at::RestrictPtrTraits> in, T *out) {
  CUDA_KERNEL_LOOP(i, in.size(0)) gpuAtomicAdd(out, static_cast<T>(in[i][0] * 2 + in[i][1]));
}

Tensor run(const Tensor &in) {
  TORCH_CHECK(in.sizes() == IntArrayRef({in.size(0), 2}) && in.dtype() != at::kInt, "got ", in.sizes());
  const at::cuda::OptionalCUDAGuard guard(device_of(in));
  Tensor out = torch::zeros({1}, in.options().device(at::kCUDA).dtype(in.scalar_type()));
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, in.scalar_type(), "sum", [&] {
    sum<<<at::ceil_div<int64_t>(in.size(0), 64), 64, 0, at::cuda::getCurrentCUDAStream()>>>(
        in.packed_accessor32<scalar_t, 2, at::RestrictPtrTraits>(), out.data_ptr<scalar_t>());
  });
  return (out * 2).sum({0}, true).to(torch::kFloat32);
}

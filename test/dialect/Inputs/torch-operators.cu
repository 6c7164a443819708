#include <ATen/Dispatch_v2.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/autograd.h>
#include <torch/custom_class.h>
#include <torch/types.h>

template <class T> __global__ void clear(T *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

struct Layout : torch::CustomClassHolder {
  int rows;
};

void truncated(at::Tensor x) {
  AT_DISPATCH_V2(x.scalar_type(), "clear", AT_WRAP([&] {
    clear<scalar_t><<<x.numel() / 256, 256>>>(x.data_ptr<scalar_t>(), x.numel());
  }), AT_EXPAND(AT_ALL_TYPES), at::kHalf);
}

void held(float *x, const c10::intrusive_ptr<Layout> &layout) {
  clear<<<(layout->rows + 255) / 256, 256>>>(x, layout->rows);
}

void replaced(at::Tensor source) {
  at::Tensor x = at::empty({1000});
  x.set_(source);
  clear<<<1, 256>>>(x.data_ptr<float>(), x.numel());
}

using namespace torch::autograd;

struct Scale : Function<Scale> {
  static at::Tensor forward(AutogradContext *context, at::Tensor x, double factor) {
    context->save_for_backward({x});
    context->saved_data["factor"] = factor;
    static auto op = c10::Dispatcher::singleton()
                         .findSchemaOrThrow("example::scale", "")
                         .typed<at::Tensor(at::Tensor, double)>();
    return op.call(x, factor);
  }
  static variable_list backward(AutogradContext *context, variable_list grads) {
    return {grads[0] * context->saved_data["factor"].toDouble(), at::Tensor()};
  }
};

at::Tensor scale(at::Tensor x) { return Scale::apply(x, 2.0); }

at::Tensor wrap(void *data, int64_t n) {
  return at::from_blob(data, {n}, [](void *owned) { cudaFree(owned); }, at::kFloat);
}

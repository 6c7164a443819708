// at::Tensor, and the functions that make one.
#pragma once
#pragma clang system_header

// Operations that take any arguments here, since dimcheck does not work out their results' shapes.
#define DIMCHECK_METHODS_AND_FUNCTIONS(_) \
  _(abs) _(acos) _(add) _(addcmul) _(addmm) _(all) _(amax) _(amin) _(any) _(argmax) _(argmin) \
  _(argsort) _(asin) _(atan) _(atan2) _(baddbmm) _(bernoulli) _(bincount) _(bitwise_and) \
  _(bitwise_not) _(bitwise_or) _(bmm) _(ceil) _(clamp) _(clamp_max) _(clamp_min) _(clip) _(conj) \
  _(cos) _(count_nonzero) _(cross) _(cumprod) _(cumsum) _(diag) _(diagonal) _(div) _(dot) _(eq) \
  _(erf) _(exp) _(flip) _(floor) _(floor_divide) _(fmod) _(gather) _(ge) _(gt) _(index) \
  _(index_add) _(index_fill) _(index_put) _(index_select) _(inverse) _(isfinite) _(isinf) \
  _(isnan) _(le) _(lerp) _(log) _(log1p) _(log2) _(log_softmax) _(logical_and) _(logical_not) \
  _(logical_or) _(logsumexp) _(lt) _(masked_fill) _(masked_scatter) _(masked_select) _(matmul) \
  _(maximum) _(mean) _(minimum) _(mm) _(movedim) _(mul) _(multinomial) _(nan_to_num) _(ne) \
  _(neg) _(nonzero) _(norm) _(outer) _(pow) _(prod) _(reciprocal) _(relu) _(remainder) \
  _(repeat_interleave) _(roll) _(round) _(rsqrt) _(scatter) _(scatter_add) _(sigmoid) _(sign) \
  _(sin) _(softmax) _(sqrt) _(square) _(sub) _(sum) _(take) _(tan) _(tanh) _(tile) _(tril) \
  _(triu) _(true_divide) _(trunc) _(var) _(where)
#define DIMCHECK_IN_PLACE_METHODS(_) \
  _(abs_) _(add_) _(addcmul_) _(addmm_) _(baddbmm_) _(bernoulli_) _(ceil_) _(clamp_) \
  _(clamp_max_) _(clamp_min_) _(cumsum_) _(div_) _(exp_) _(floor_) _(floor_divide_) \
  _(index_add_) _(index_copy_) _(index_fill_) _(index_put_) _(log_) _(masked_fill_) \
  _(masked_scatter_) _(mul_) _(neg_) _(normal_) _(pow_) _(random_) _(reciprocal_) _(relu_) \
  _(round_) _(scatter_) _(scatter_add_) _(sigmoid_) _(sqrt_) _(sub_) _(true_divide_) _(uniform_)
#define DIMCHECK_FUNCTIONS(_) \
  _(add_out) _(addmm_out) _(arange) _(bmm_out) _(bucketize) _(cat) _(constant_pad_nd) _(conv2d) \
  _(cumsum_out) _(einsum) _(eye) _(linear) _(linspace) _(matmul_out) _(mm_out) _(mul_out) \
  _(randint) _(randperm) _(scalar_tensor) _(searchsorted) _(stack) _(sum_out) _(tensor) \
  _(view_as_complex) _(view_as_real)
#define DIMCHECK_OPERANDS Operand = {}, Operand = {}, Operand = {}, Operand = {}, Operand = {}

struct THCState;

namespace at {

using c10::detail::Operand;
class Tensor;
using TensorList = ArrayRef<Tensor>;

class DeprecatedTypeProperties {
public:
  bool is_cuda() const;
  bool is_sparse() const;
  ScalarType scalarType() const;
  std::string toString() const;
  bool operator==(const DeprecatedTypeProperties &other) const;
  bool operator!=(const DeprecatedTypeProperties &other) const;
  operator TensorOptions() const;
};
DeprecatedTypeProperties &CPU(ScalarType s);
DeprecatedTypeProperties &CUDA(ScalarType s);

class TensorBase {
public:
  TensorBase();
  int64_t dim() const;
  int64_t ndimension() const;
  int64_t numel() const;
  int64_t size(int64_t dim) const;
  int64_t stride(int64_t dim) const;
  IntArrayRef sizes() const;
  IntArrayRef strides() const;
  int64_t storage_offset() const;
  int64_t element_size() const;
  size_t itemsize() const;
  size_t nbytes() const;
  bool defined() const;
  bool is_contiguous(MemoryFormat memory_format = MemoryFormat::Contiguous) const;
  bool is_non_overlapping_and_dense() const;
  bool is_complex() const;
  bool is_cpu() const;
  bool is_cuda() const;
  bool is_floating_point() const;
  bool is_meta() const;
  bool is_quantized() const;
  bool is_sparse() const;
  bool is_same(const TensorBase &other) const noexcept;
  bool requires_grad() const;
  MemoryFormat suggest_memory_format(bool channels_last_strides_exact_match = false) const;
  ScalarType scalar_type() const;
  caffe2::TypeMeta dtype() const;
  Device device() const;
  DeviceIndex get_device() const;
  Layout layout() const;
  TensorOptions options() const;
  const Storage &storage() const;
  std::string toString() const;
  void reset();

  void *data_ptr() const;
  void *mutable_data_ptr() const;
  const void *const_data_ptr() const;
  template <class T> T *data_ptr() const;
  template <class T> T *mutable_data_ptr() const;
  template <class T> const T *const_data_ptr() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const &;
  template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits, class index_t = int64_t>
  GenericPackedTensorAccessor<T, N, PtrTraits, index_t> generic_packed_accessor() const &;
  template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, PtrTraits> packed_accessor32() const &;
  template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, PtrTraits> packed_accessor64() const &;

protected:
  void *impl_;
};

class Tensor : public TensorBase {
public:
  Tensor();
  DeprecatedTypeProperties &type() const;
  template <class T> T *data() const;
  Tensor data() const;
  template <class T> T item() const;
  Scalar item() const;
  template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits, class index_t = int64_t>
  GenericPackedTensorAccessor<T, N, PtrTraits, index_t> packed_accessor() const &;
  bool is_same_size(const Tensor &other) const;
  bool is_pinned(std::optional<Device> device = std::nullopt) const;
  void record_stream(Operand s) const;
  const Tensor &set_requires_grad(bool requires_grad) const;
  bool equal(const Tensor &other) const;
  const Tensor &grad() const;

  Tensor contiguous(MemoryFormat memory_format = MemoryFormat::Contiguous) const;
  Tensor clone(std::optional<MemoryFormat> memory_format = std::nullopt) const;
  Tensor detach() const;
  Tensor cpu() const;
  Tensor cuda() const;
  Tensor pin_memory(std::optional<Device> device = std::nullopt) const;
  Tensor toType(ScalarType t) const;
  Tensor type_as(const Tensor &other) const;
  Tensor to(TensorOptions options = {}, bool non_blocking = false, bool copy = false,
            std::optional<MemoryFormat> memory_format = std::nullopt) const;
  Tensor to(Device device, ScalarType dtype, bool non_blocking = false, bool copy = false,
            std::optional<MemoryFormat> memory_format = std::nullopt) const;
  Tensor to(ScalarType dtype, bool non_blocking = false, bool copy = false,
            std::optional<MemoryFormat> memory_format = std::nullopt) const;
  Tensor to(const Tensor &other, bool non_blocking = false, bool copy = false,
            std::optional<MemoryFormat> memory_format = std::nullopt) const;

  Tensor view(IntArrayRef size) const;
  Tensor view(ScalarType dtype) const;
  Tensor view_as(const Tensor &other) const;
  Tensor reshape(IntArrayRef shape) const;
  Tensor reshape_as(const Tensor &other) const;
  Tensor expand(IntArrayRef size, bool implicit = false) const;
  Tensor expand_as(const Tensor &other) const;
  Tensor repeat(IntArrayRef repeats) const;
  Tensor permute(IntArrayRef dims) const;
  Tensor transpose(int64_t dim0, int64_t dim1) const;
  Tensor t() const;
  Tensor flatten(int64_t start_dim = 0, int64_t end_dim = -1) const;
  Tensor squeeze() const;
  Tensor squeeze(int64_t dim) const;
  Tensor unsqueeze(int64_t dim) const;
  Tensor select(int64_t dim, int64_t index) const;
  Tensor narrow(int64_t dim, int64_t start, int64_t length) const;
  Tensor slice(int64_t dim = 0, std::optional<int64_t> start = std::nullopt,
               std::optional<int64_t> end = std::nullopt, int64_t step = 1) const;
  Tensor as_strided(IntArrayRef size, IntArrayRef stride,
                    std::optional<int64_t> storage_offset = std::nullopt) const;
  Tensor operator[](int64_t index) const;
  Tensor operator[](const Tensor &index) const;

  Tensor new_empty(IntArrayRef size, TensorOptions options = {}) const;
  Tensor new_zeros(IntArrayRef size, TensorOptions options = {}) const;
  Tensor new_ones(IntArrayRef size, TensorOptions options = {}) const;
  Tensor new_full(IntArrayRef size, const Scalar &fill_value, TensorOptions options = {}) const;

  const Tensor &resize_(IntArrayRef size, std::optional<MemoryFormat> memory_format = std::nullopt) const;
  const Tensor &resize_as_(const Tensor &the_template,
                           std::optional<MemoryFormat> memory_format = std::nullopt) const;
  Tensor &set_(const Tensor &source) const;
  Tensor &squeeze_() const;
  Tensor &squeeze_(int64_t dim) const;
  Tensor &unsqueeze_(int64_t dim) const;
  Tensor &transpose_(int64_t dim0, int64_t dim1) const;
  Tensor &zero_() const;
  Tensor &fill_(const Scalar &value) const;
  Tensor &fill_(const Tensor &value) const;
  Tensor &copy_(const Tensor &src, bool non_blocking = false) const;
  Tensor &operator=(const Scalar &v) &&;

  Tensor max() const;
  Tensor min() const;
  Tensor max(const Tensor &other) const;
  Tensor min(const Tensor &other) const;
  std::tuple<Tensor, Tensor> max(int64_t dim, bool keepdim = false) const;
  std::tuple<Tensor, Tensor> min(int64_t dim, bool keepdim = false) const;
  std::tuple<Tensor, Tensor> sort(DIMCHECK_OPERANDS) const;
  std::tuple<Tensor, Tensor> topk(DIMCHECK_OPERANDS) const;
  std::vector<Tensor> chunk(DIMCHECK_OPERANDS) const;
  std::vector<Tensor> split(DIMCHECK_OPERANDS) const;
  std::vector<Tensor> unbind(DIMCHECK_OPERANDS) const;
  Tensor operator-() const;
  Tensor operator~() const;
#define DIMCHECK_DECLARE(name) Tensor name(DIMCHECK_OPERANDS) const;
  DIMCHECK_METHODS_AND_FUNCTIONS(DIMCHECK_DECLARE)
#undef DIMCHECK_DECLARE
#define DIMCHECK_DECLARE(name) Tensor &name(DIMCHECK_OPERANDS) const;
  DIMCHECK_IN_PLACE_METHODS(DIMCHECK_DECLARE)
#undef DIMCHECK_DECLARE
  Tensor &operator+=(Operand), &operator-=(Operand), &operator*=(Operand), &operator/=(Operand);
};

#define DIMCHECK_DECLARE(op)                                                                       \
  Tensor operator op(const Tensor &, const Tensor &);                                              \
  Tensor operator op(const Tensor &, const Scalar &);                                              \
  Tensor operator op(const Scalar &, const Tensor &);
DIMCHECK_DECLARE(+) DIMCHECK_DECLARE(-) DIMCHECK_DECLARE(*) DIMCHECK_DECLARE(/) DIMCHECK_DECLARE(%)
DIMCHECK_DECLARE(&) DIMCHECK_DECLARE(|) DIMCHECK_DECLARE(^) DIMCHECK_DECLARE(<) DIMCHECK_DECLARE(>)
DIMCHECK_DECLARE(<=) DIMCHECK_DECLARE(>=) DIMCHECK_DECLARE(==) DIMCHECK_DECLARE(!=)
#undef DIMCHECK_DECLARE
std::ostream &operator<<(std::ostream &out, const Tensor &t);

// The first parameter keeps these from taking calls of `abs` or `pow` on numbers.
#define DIMCHECK_DECLARE(name) Tensor name(const Tensor &, DIMCHECK_OPERANDS);
DIMCHECK_METHODS_AND_FUNCTIONS(DIMCHECK_DECLARE)
#undef DIMCHECK_DECLARE
#define DIMCHECK_DECLARE(name) Tensor name(Operand, DIMCHECK_OPERANDS);
DIMCHECK_FUNCTIONS(DIMCHECK_DECLARE)
#undef DIMCHECK_DECLARE
Tensor max(const Tensor &self);
Tensor min(const Tensor &self);
Tensor max(const Tensor &self, const Tensor &other);
Tensor min(const Tensor &self, const Tensor &other);
std::tuple<Tensor, Tensor> max(const Tensor &self, int64_t dim, bool keepdim = false);
std::tuple<Tensor, Tensor> min(const Tensor &self, int64_t dim, bool keepdim = false);
std::tuple<Tensor, Tensor> sort(const Tensor &, DIMCHECK_OPERANDS);
std::tuple<Tensor, Tensor> topk(const Tensor &, DIMCHECK_OPERANDS);
std::tuple<Tensor, Tensor> _unique(const Tensor &, DIMCHECK_OPERANDS);
std::tuple<Tensor, Tensor, Tensor> unique_consecutive(const Tensor &, DIMCHECK_OPERANDS);
std::tuple<Tensor, Tensor, Tensor> unique_dim(const Tensor &, DIMCHECK_OPERANDS);
Tensor clone(const Tensor &self, std::optional<MemoryFormat> memory_format = std::nullopt);
Tensor reshape(const Tensor &self, IntArrayRef shape);
Tensor permute(const Tensor &self, IntArrayRef dims);
Tensor transpose(const Tensor &self, int64_t dim0, int64_t dim1);
Tensor flatten(const Tensor &self, int64_t start_dim = 0, int64_t end_dim = -1);
Tensor narrow(const Tensor &self, int64_t dim, int64_t start, int64_t length);
Tensor slice(const Tensor &self, int64_t dim = 0, std::optional<int64_t> start = std::nullopt,
             std::optional<int64_t> end = std::nullopt, int64_t step = 1);
Tensor squeeze(const Tensor &self);
Tensor squeeze(const Tensor &self, int64_t dim);
Tensor unsqueeze(const Tensor &self, int64_t dim);
Tensor empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options = {});
int64_t numel(const Tensor &tensor);
int64_t size(const Tensor &tensor, int64_t dim);
int64_t stride(const Tensor &tensor, int64_t dim);
std::optional<Device> device_of(const Tensor &t);
std::optional<Device> device_of(const std::optional<Tensor> &t);

#define DIMCHECK_FORMAT std::optional<at::MemoryFormat> memory_format = std::nullopt
#define DIMCHECK_FACTORY(name)                                                                     \
  at::Tensor name(at::IntArrayRef size, at::TensorOptions options = {});                           \
  at::Tensor name##_like(const at::Tensor &self, at::TensorOptions options = {}, DIMCHECK_FORMAT);
#define DIMCHECK_FACTORIES                                                                         \
  DIMCHECK_FACTORY(zeros) DIMCHECK_FACTORY(ones) DIMCHECK_FACTORY(rand) DIMCHECK_FACTORY(randn)    \
  at::Tensor empty(at::IntArrayRef size, at::TensorOptions options = {}, DIMCHECK_FORMAT);         \
  at::Tensor empty_like(const at::Tensor &self, at::TensorOptions options = {}, DIMCHECK_FORMAT);  \
  at::Tensor full(at::IntArrayRef size, const at::Scalar &fill_value,                              \
                  at::TensorOptions options = {});                                                 \
  at::Tensor full_like(const at::Tensor &self, const at::Scalar &fill_value,                       \
                       at::TensorOptions options = {}, DIMCHECK_FORMAT);                           \
  at::Tensor from_blob(void *data, at::IntArrayRef sizes, const at::TensorOptions &options = {});  \
  at::Tensor from_blob(void *data, at::IntArrayRef sizes, c10::detail::Deleter deleter,            \
                       const at::TensorOptions &options = {});                                     \
  at::Tensor from_blob(void *data, at::IntArrayRef sizes, at::IntArrayRef strides,                 \
                       c10::detail::Deleter deleter, const at::TensorOptions &options = {});       \
  at::Tensor from_blob(void *data, at::IntArrayRef sizes, at::IntArrayRef strides,                 \
                       const at::TensorOptions &options = {});
DIMCHECK_FACTORIES

using CheckedFrom = const char *;
struct TensorArg {
  const Tensor &tensor;
  const char *name;
  int pos;
  TensorArg(const Tensor &tensor, const char *name, int pos) : tensor(tensor), name(name), pos(pos) {}
  const Tensor *operator->() const { return &tensor; }
  const Tensor &operator*() const { return tensor; }
};
void checkAllSameGPU(CheckedFrom c, ArrayRef<TensorArg> tensors);
void checkAllSameType(CheckedFrom c, ArrayRef<TensorArg> tensors);
void checkAllContiguous(CheckedFrom c, ArrayRef<TensorArg> ts);
void checkSameGPU(CheckedFrom c, const TensorArg &t1, const TensorArg &t2);
void checkSameType(CheckedFrom c, const TensorArg &t1, const TensorArg &t2);
void checkScalarType(CheckedFrom c, const TensorArg &t, ScalarType s);
void checkScalarTypes(CheckedFrom c, const TensorArg &t, ArrayRef<ScalarType> l);
void checkContiguous(CheckedFrom c, const TensorArg &t);
inline void checkDim(CheckedFrom, const TensorArg &t, int64_t dim) { TORCH_CHECK(t->dim() == dim) }
inline void checkNumel(CheckedFrom, const TensorArg &t, int64_t numel) { TORCH_CHECK(t->numel() == numel) }
inline void checkSize(CheckedFrom, const TensorArg &t, IntArrayRef sizes) { TORCH_CHECK(t->sizes() == sizes) }
inline void checkSize(CheckedFrom, const TensorArg &t, int64_t dim, int64_t size) {
  TORCH_CHECK(t->size(dim) == size)
}
inline void checkSameSize(CheckedFrom, const TensorArg &t1, const TensorArg &t2) {
  TORCH_CHECK(t1->sizes() == t2->sizes())
}
inline void checkSameNumel(CheckedFrom, const TensorArg &t1, const TensorArg &t2) {
  TORCH_CHECK(t1->numel() == t2->numel())
}

struct Context {
  THCState *lazyInitCUDA();
  void alertNotDeterministic(std::string_view const &caller);
  bool deterministicAlgorithms() const;
};
Context &globalContext();
struct NoGradGuard { NoGradGuard(); };
struct AutoDispatchBelowADInplaceOrView { AutoDispatchBelowADInplaceOrView(); };

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
struct EllipsisIndexType {};
extern const EllipsisIndexType Ellipsis;
struct Slice { Slice(DIMCHECK_OPERANDS); };
} // namespace indexing

} // namespace at

namespace torch {
using namespace at;
DIMCHECK_FACTORIES
using Dtype = at::ScalarType;
constexpr auto kUInt8 = at::kByte, kInt8 = at::kChar, kInt16 = at::kShort, kInt32 = at::kInt,
               kInt64 = at::kLong, kFloat16 = at::kHalf, kFloat32 = at::kFloat,
               kFloat64 = at::kDouble;
constexpr auto kU8 = kUInt8, kI8 = kInt8, kI16 = kInt16, kI32 = kInt32, kI64 = kInt64,
               kF16 = kFloat16, kF32 = kFloat32, kF64 = kFloat64;
} // namespace torch

#undef DIMCHECK_FACTORIES
#undef DIMCHECK_FACTORY
#undef DIMCHECK_FORMAT
#undef DIMCHECK_OPERANDS

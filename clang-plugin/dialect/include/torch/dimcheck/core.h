// The vocabulary of c10: lists of sizes, devices, and the options of a new tensor.
#pragma once
#pragma clang system_header

namespace caffe2 {
class TypeMeta {
public:
  size_t itemsize() const noexcept;
  std::string_view name() const noexcept;
  c10::ScalarType toScalarType() const;
  template <class T> bool Match() const noexcept;
  template <class T> static TypeMeta Make();
};
bool operator==(const TypeMeta &, const TypeMeta &) noexcept;
bool operator!=(const TypeMeta &, const TypeMeta &) noexcept;
std::ostream &operator<<(std::ostream &, TypeMeta);
} // namespace caffe2

namespace c10 {

using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
using string_view = std::string_view;

template <class... Args> std::string str(const Args &...args);
class Error : public std::exception {};

template <class T> class ArrayRef {
  const T *Data;
  size_t Length;

public:
  using value_type = T;
  using iterator = const T *;
  using const_iterator = const T *;
  constexpr ArrayRef() : Data(nullptr), Length(0) {}
  constexpr ArrayRef(const T &OneElt) : Data(&OneElt), Length(1) {}
  constexpr ArrayRef(const T *data, size_t length) : Data(data), Length(length) {}
  constexpr ArrayRef(const T *begin, const T *end) : Data(begin), Length(end - begin) {}
  template <class A> ArrayRef(const std::vector<T, A> &Vec);
  template <size_t N> ArrayRef(const std::array<T, N> &Arr);
  template <size_t N> constexpr ArrayRef(const T (&Arr)[N]) : Data(Arr), Length(N) {}
  ArrayRef(const std::initializer_list<T> &Vec);
  iterator begin() const;
  iterator end() const;
  bool empty() const;
  const T *data() const;
  size_t size() const;
  const T &front() const;
  const T &back() const;
  const T &operator[](size_t Index) const;
  const T &at(size_t Index) const;
  bool equals(ArrayRef RHS) const;
  ArrayRef slice(size_t N, size_t M) const;
  ArrayRef slice(size_t N) const;
  std::vector<T> vec() const;
};
template <class T> bool operator==(ArrayRef<T> a1, ArrayRef<T> a2);
template <class T> bool operator!=(ArrayRef<T> a1, ArrayRef<T> a2);
template <class T> bool operator==(const std::vector<T> &a1, ArrayRef<T> a2);
template <class T> bool operator!=(const std::vector<T> &a1, ArrayRef<T> a2);
template <class T> bool operator==(ArrayRef<T> a1, const std::vector<T> &a2);
template <class T> bool operator!=(ArrayRef<T> a1, const std::vector<T> &a2);
template <class T> std::ostream &operator<<(std::ostream &out, ArrayRef<T> list);
using IntArrayRef = ArrayRef<int64_t>;
using IntList = ArrayRef<int64_t>;
template <class T, unsigned N = 5> class SmallVector : public std::vector<T> {
public:
  using std::vector<T>::vector;
};
using DimVector = SmallVector<int64_t, 5>;
template <class C> int64_t multiply_integers(const C &container);
int64_t maybe_wrap_dim(int64_t dim, int64_t dim_post_expr, bool wrap_scalar = true);

template <class I> struct integer_range {
  const I *begin() const;
  const I *end() const;
};
template <class Integer> integer_range<Integer> irange(Integer end);
template <class Integer1, class Integer2> integer_range<Integer2> irange(Integer1 begin, Integer2 end);

enum class DeviceType : int8_t { CPU = 0, CUDA = 1, HIP = 6, Meta = 14 };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kHIP = DeviceType::HIP,
                     kMeta = DeviceType::Meta;
using DeviceIndex = int8_t;
struct Device {
  using Type = DeviceType;
  Device(DeviceType type, DeviceIndex index = -1);
  Device(const std::string &device_string);
  bool operator==(const Device &other) const noexcept;
  bool operator!=(const Device &other) const noexcept;
  DeviceType type() const noexcept;
  DeviceIndex index() const noexcept;
  bool has_index() const noexcept;
  bool is_cuda() const noexcept;
  bool is_cpu() const noexcept;
  std::string str() const;
};
std::ostream &operator<<(std::ostream &stream, const Device &device);

enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
#define LEGACY_CONTIGUOUS_MEMORY_FORMAT c10::MemoryFormat::Contiguous

bool operator==(ScalarType, caffe2::TypeMeta);
bool operator==(caffe2::TypeMeta, ScalarType);
bool operator!=(ScalarType, caffe2::TypeMeta);
bool operator!=(caffe2::TypeMeta, ScalarType);
ScalarType typeMetaToScalarType(caffe2::TypeMeta dtype);
caffe2::TypeMeta scalarTypeToTypeMeta(ScalarType scalar_type);

struct TensorOptions {
  TensorOptions();
  TensorOptions(Layout layout);
  TensorOptions(MemoryFormat memory_format);
  TensorOptions(ScalarType dtype);
  TensorOptions(caffe2::TypeMeta dtype);
  template <class... Args, class = std::enable_if_t<std::is_constructible_v<Device, Args &&...>>>
  TensorOptions(Args &&...args);
  TensorOptions device(std::optional<Device> device) const noexcept;
  template <class... Args> TensorOptions device(Args &&...args) const noexcept;
  TensorOptions device_index(DeviceIndex device_index) const noexcept;
  TensorOptions dtype(std::optional<caffe2::TypeMeta> dtype) const noexcept;
  TensorOptions dtype(std::optional<ScalarType> dtype) const noexcept;
  template <class T> TensorOptions &dtype();
  TensorOptions layout(std::optional<Layout> layout) const noexcept;
  TensorOptions requires_grad(std::optional<bool> requires_grad) const noexcept;
  TensorOptions pinned_memory(std::optional<bool> pinned_memory) const noexcept;
  TensorOptions memory_format(std::optional<MemoryFormat> memory_format) const noexcept;
  Device device() const noexcept;
  caffe2::TypeMeta dtype() const noexcept;
  Layout layout() const noexcept;
};
std::ostream &operator<<(std::ostream &stream, const TensorOptions &options);
TensorOptions dtype(caffe2::TypeMeta dtype);
TensorOptions dtype(ScalarType dtype);
template <class T> TensorOptions dtype();
TensorOptions device(Device device);
TensorOptions layout(Layout layout);
TensorOptions requires_grad(bool requires_grad = true);

class DataPtr {
public:
  void *get() const;
  void *mutable_get();
};
struct Allocator {
  DataPtr allocate(size_t n);
  void *raw_allocate(size_t n);
  void raw_deallocate(void *ptr);
};
struct Storage {
  size_t nbytes() const;
  const void *data() const;
  const DataPtr &data_ptr() const;
};

struct DeviceGuard {
  explicit DeviceGuard(Device device);
};
struct OptionalDeviceGuard {
  OptionalDeviceGuard();
  explicit OptionalDeviceGuard(std::optional<Device> device);
  void reset_device(Device device);
};

namespace detail {
/// Any argument of an operation whose result has a shape that dimcheck does not work out.
struct Operand {
  Operand();
  template <class T> Operand(const T &);
  Operand(std::initializer_list<Operand>);
};
/// Stands for a `std::function`, whose header takes long to read.
struct Deleter {
  Deleter(std::nullptr_t);
  template <class F, class = std::invoke_result_t<F, void *>> Deleter(F) {}
};
} // namespace detail

} // namespace c10

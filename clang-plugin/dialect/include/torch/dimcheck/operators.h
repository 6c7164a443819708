// What an extension's operators are wrapped in: the dispatcher, its boxed values, and autograd.
#pragma once
#pragma clang system_header

namespace c10 {

class intrusive_ptr_target {};
template <class T> class intrusive_ptr {
  T *target_ = nullptr;

public:
  using element_type = T;
  intrusive_ptr() = default;
  intrusive_ptr(std::nullptr_t) {}
  template <class From> intrusive_ptr(const intrusive_ptr<From> &rhs) : target_(rhs.get()) {}
  T *get() const noexcept { return target_; }
  T &operator*() const noexcept { return *target_; }
  T *operator->() const noexcept { return target_; }
  operator bool() const noexcept { return target_; }
  bool defined() const noexcept { return target_; }
  void reset() noexcept;
};
template <class T, class... Args> intrusive_ptr<T> make_intrusive(Args &&...args);

template <class T> class List {
public:
  using value_type = T;
  List();
  explicit List(ArrayRef<T> initial_values);
  List(std::initializer_list<T> initial_values);
  T get(size_t pos) const;
  T operator[](size_t pos) const;
  const T *begin() const;
  const T *end() const;
  size_t size() const;
  bool empty() const;
  void push_back(const T &value) const;
  std::vector<T> vec() const;
};

class SymInt {
  int64_t data_;

public:
  SymInt(int64_t d = 0) : data_(d) {}
  int64_t expect_int() const { return data_; }
  int64_t guard_int(const char *, int64_t) const { return data_; }
};
using SymIntArrayRef = ArrayRef<SymInt>;

struct IValue {
  IValue();
  template <class T> IValue(const T &value);
  template <class T> T to() const;
  template <class T> std::optional<T> toOptional() const;
  template <class T> intrusive_ptr<T> toCustomClass() const;
  bool isNone() const;
  bool isTensor() const;
  bool toBool() const;
  int64_t toInt() const;
  SymInt toSymInt() const;
  double toDouble() const;
  const std::string &toStringRef() const;
  ScalarType toScalarType() const;
  at::Tensor toTensor() const;
  List<int64_t> toIntList() const;
  std::vector<int64_t> toIntVector() const;
};

template <class Signature> class TypedOperatorHandle;
template <class Return, class... Args> class TypedOperatorHandle<Return(Args...)> {
public:
  Return call(Args... args) const;
};
class OperatorHandle {
public:
  template <class Signature> TypedOperatorHandle<Signature> typed() const;
};
class Dispatcher {
public:
  static Dispatcher &singleton();
  OperatorHandle findSchemaOrThrow(const char *name, const char *overload_name);
};

struct GradMode {
  static bool is_enabled();
  static void set_enabled(bool enabled);
};
struct AutoGradMode { AutoGradMode(bool enabled); };

} // namespace c10

namespace torch {

class CustomClassHolder : public c10::intrusive_ptr_target {};

namespace autograd {
using Variable = at::Tensor;
using variable_list = std::vector<Variable>;
using tensor_list = std::vector<at::Tensor>;

struct AutogradContext {
  struct {
    c10::IValue &operator[](const std::string &key);
    c10::IValue &at(const std::string &key);
  } saved_data;
  void save_for_backward(variable_list to_save);
  void mark_dirty(const variable_list &inputs);
  void mark_non_differentiable(const variable_list &outputs);
  void set_materialize_grads(bool value);
  variable_list get_saved_variables() const;
  bool needs_input_grad(size_t output_edge_index) const;
};
template <class T> struct Function {
  template <class X = T, class... Args>
  static auto apply(Args &&...args) -> decltype(X::forward(nullptr, std::declval<Args>()...));
};
} // namespace autograd

} // namespace torch

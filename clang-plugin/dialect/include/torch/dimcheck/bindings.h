// The registration of an extension's functions with Python and with the dispatcher.
#pragma once
#pragma clang system_header

namespace pybind11 {

struct arg {
  explicit arg(const char *name);
  template <class T> arg operator=(T &&value) const;
};
struct gil_scoped_release { gil_scoped_release(); };
struct gil_scoped_acquire { gil_scoped_acquire(); };
template <class... Guards> struct call_guard {};
struct none {};
template <class... Args> none init();

class module_ {
public:
  template <class Func, class... Extra> module_ &def(const char *name, Func &&f, const Extra &...extra);
  module_ def_submodule(const char *name, const char *doc = nullptr);
  arg attr(const char *key) const;
  arg doc() const;
};
using module = module_;

template <class Type, class... Options> class class_ {
public:
  template <class... Extra> class_(const Extra &...extra);
  template <class... Extra> class_ &def(Extra &&...extra);
  template <class... Extra> class_ &def_static(Extra &&...extra);
  template <class... Extra> class_ &def_readonly(Extra &&...extra);
  template <class... Extra> class_ &def_readwrite(Extra &&...extra);
};

} // namespace pybind11
namespace py = pybind11;

namespace torch {
class Library {
public:
  template <class... Args> Library &def(Args &&...args);
  template <class... Args> Library &impl(Args &&...args);
};
struct RegisterOperators {
  template <class... Args> RegisterOperators(Args &&...args);
  template <class... Args> RegisterOperators &&op(Args &&...args);
};
} // namespace torch

#define PYBIND11_MODULE(name, variable, ...)                                                       \
  static void C10_ANONYMOUS_VARIABLE(pybind11_init_)(::pybind11::module_ &variable)
#define TORCH_LIBRARY(ns, m) static void C10_ANONYMOUS_VARIABLE(TORCH_LIBRARY_init_)(::torch::Library &m)
#define TORCH_LIBRARY_FRAGMENT(ns, m) TORCH_LIBRARY(ns, m)
#define TORCH_LIBRARY_IMPL(ns, key, m) TORCH_LIBRARY(ns, m)
#define TORCH_FN(...) (__VA_ARGS__)
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

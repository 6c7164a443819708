// Thrust's algorithms, each with any arguments. Part of thrust.h, within its namespace.
#pragma clang system_header

struct __policy {
  __DIMCHECK_ANYWHERE __policy on(cudaStream_t) const;
  template <class __Allocator> __policy operator()(__Allocator &&) const;
};
constexpr __policy host{}, device{}, seq{};
namespace cuda {
constexpr __policy par{}, par_nosync{};
}
namespace hip = cuda; // For code that is built for both.

/// The type of an argument, counted from the first after any policy, or else back from the end.
template <int __N, class __First, class... __A> struct __argument {
  using type = __type_pack_element<(__N < 0 ? __N + 1 + sizeof...(__A) : __N), __First, __A...>;
};
template <int __N, class... __A>
struct __argument<__N, __policy, __A...> : __argument<__N, __A...> {};
template <class __First, class... __A> struct __arity {
  static constexpr int value = sizeof...(__A) + !__is_same(__First, __policy);
};
// Too few arguments must only rule an overload out: the standard library's may be meant.
template <int __N, class... __A>
using __nth = typename std::enable_if<(__N < 0 ? -__N - 1 : __N) < __arity<__A...>::value,
                                      __argument<__N, __A...>>::type::type;
template <int __M, int __N, class... __A>
using __nth_pair = pair<__nth<__M, __A...>, __nth<__N, __A...>>;
template <class... __A> using __bound = __nth<(__arity<__A...>::value > 4 ? 4 : 0), __A...>;
template <class... __A>
using __reduced = typename std::conditional<(__arity<__A...>::value > 2),
                                            __nth<(__arity<__A...>::value > 2 ? 2 : 0), __A...>,
                                            __value_of<__nth<0, __A...>>>::type;

#define __DIMCHECK_ALGORITHM(__name)                                                               \
  template <class... __Given, class... __A> __DIMCHECK_ANYWHERE __DIMCHECK_RESULT __name(__A...);
#define __DIMCHECK_RESULT void
__DIMCHECK_ALGORITHM(fill) __DIMCHECK_ALGORITHM(generate) __DIMCHECK_ALGORITHM(sequence)
__DIMCHECK_ALGORITHM(tabulate) __DIMCHECK_ALGORITHM(reverse) __DIMCHECK_ALGORITHM(replace)
__DIMCHECK_ALGORITHM(replace_if) __DIMCHECK_ALGORITHM(sort) __DIMCHECK_ALGORITHM(stable_sort)
__DIMCHECK_ALGORITHM(sort_by_key) __DIMCHECK_ALGORITHM(stable_sort_by_key)
__DIMCHECK_ALGORITHM(scatter) __DIMCHECK_ALGORITHM(scatter_if)
__DIMCHECK_ALGORITHM(uninitialized_fill)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT bool
__DIMCHECK_ALGORITHM(equal) __DIMCHECK_ALGORITHM(is_sorted) __DIMCHECK_ALGORITHM(all_of)
__DIMCHECK_ALGORITHM(any_of) __DIMCHECK_ALGORITHM(none_of)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT ptrdiff_t
__DIMCHECK_ALGORITHM(count) __DIMCHECK_ALGORITHM(count_if) __DIMCHECK_ALGORITHM(distance)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth<0, __A...>
__DIMCHECK_ALGORITHM(for_each) __DIMCHECK_ALGORITHM(for_each_n) __DIMCHECK_ALGORITHM(fill_n)
__DIMCHECK_ALGORITHM(generate_n) __DIMCHECK_ALGORITHM(find) __DIMCHECK_ALGORITHM(find_if)
__DIMCHECK_ALGORITHM(find_if_not) __DIMCHECK_ALGORITHM(min_element)
__DIMCHECK_ALGORITHM(max_element) __DIMCHECK_ALGORITHM(remove) __DIMCHECK_ALGORITHM(remove_if)
__DIMCHECK_ALGORITHM(unique) __DIMCHECK_ALGORITHM(partition) __DIMCHECK_ALGORITHM(stable_partition)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth<2, __A...>
__DIMCHECK_ALGORITHM(copy) __DIMCHECK_ALGORITHM(copy_n) __DIMCHECK_ALGORITHM(reverse_copy)
__DIMCHECK_ALGORITHM(inclusive_scan) __DIMCHECK_ALGORITHM(exclusive_scan)
__DIMCHECK_ALGORITHM(adjacent_difference) __DIMCHECK_ALGORITHM(unique_copy)
__DIMCHECK_ALGORITHM(transform_inclusive_scan) __DIMCHECK_ALGORITHM(transform_exclusive_scan)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth<3, __A...>
__DIMCHECK_ALGORITHM(gather) __DIMCHECK_ALGORITHM(inclusive_scan_by_key)
__DIMCHECK_ALGORITHM(exclusive_scan_by_key) __DIMCHECK_ALGORITHM(inner_product)
__DIMCHECK_ALGORITHM(transform_reduce)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth<-2, __A...>
__DIMCHECK_ALGORITHM(transform) __DIMCHECK_ALGORITHM(copy_if) __DIMCHECK_ALGORITHM(remove_copy_if)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __bound<__A...>
__DIMCHECK_ALGORITHM(lower_bound) __DIMCHECK_ALGORITHM(upper_bound)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __reduced<__A...>
__DIMCHECK_ALGORITHM(reduce)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth<4, __A...>
__DIMCHECK_ALGORITHM(merge)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth_pair<0, 0, __A...>
__DIMCHECK_ALGORITHM(minmax_element)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth_pair<0, 2, __A...>
__DIMCHECK_ALGORITHM(unique_by_key)
#undef __DIMCHECK_RESULT
#define __DIMCHECK_RESULT __nth_pair<3, 4, __A...>
__DIMCHECK_ALGORITHM(reduce_by_key) __DIMCHECK_ALGORITHM(unique_by_key_copy)
#undef __DIMCHECK_RESULT
#undef __DIMCHECK_ALGORITHM

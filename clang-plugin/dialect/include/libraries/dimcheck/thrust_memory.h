// Thrust's pointers, iterators and vectors. Part of thrust.h, within its namespace.
#pragma clang system_header

template <class __I> using __value_of = typename std::iterator_traits<__I>::value_type;
template <class __I> using __reference_of = typename std::iterator_traits<__I>::reference;

template <class __Self, class __V, class __R = __V> struct __iterator {
  using value_type = __V;
  using reference = __R;
  using pointer = void;
  using difference_type = ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;
  __DIMCHECK_ANYWHERE __R operator*() const;
  __DIMCHECK_ANYWHERE __R operator[](ptrdiff_t) const;
  __DIMCHECK_ANYWHERE __Self operator+(ptrdiff_t) const;
  __DIMCHECK_ANYWHERE __Self operator-(ptrdiff_t) const;
  __DIMCHECK_ANYWHERE __Self &operator+=(ptrdiff_t);
  __DIMCHECK_ANYWHERE __Self &operator-=(ptrdiff_t);
  __DIMCHECK_ANYWHERE __Self &operator++();
  __DIMCHECK_ANYWHERE __Self &operator--();
  __DIMCHECK_ANYWHERE __Self operator++(int);
  __DIMCHECK_ANYWHERE __Self operator--(int);
  template <class... __O> __DIMCHECK_ANYWHERE ptrdiff_t operator-(const __iterator<__O...> &) const;
  template <class... __O> __DIMCHECK_ANYWHERE bool operator==(const __iterator<__O...> &) const;
  template <class... __O> __DIMCHECK_ANYWHERE bool operator!=(const __iterator<__O...> &) const;
  template <class... __O> __DIMCHECK_ANYWHERE bool operator<(const __iterator<__O...> &) const;
};

template <class __T> class device_ptr;

template <class __T> class device_reference {
  __T *__place;

public:
  using __value = typename std::remove_const<__T>::type;
  __DIMCHECK_ANYWHERE operator __value() const;
  __DIMCHECK_ANYWHERE device_ptr<__T> operator&() const;
  __DIMCHECK_ANYWHERE device_reference &operator=(const __value &);
  __DIMCHECK_ANYWHERE device_reference &operator=(const device_reference &);
  __DIMCHECK_ANYWHERE device_reference &operator+=(const __value &);
  __DIMCHECK_ANYWHERE device_reference &operator-=(const __value &);
};

template <class __T>
class device_ptr : public __iterator<device_ptr<__T>, typename std::remove_const<__T>::type,
                                     device_reference<__T>> {
  __T *__place;

public:
  __DIMCHECK_ANYWHERE device_ptr();
  __DIMCHECK_ANYWHERE device_ptr(decltype(nullptr));
  template <class __U> __DIMCHECK_ANYWHERE explicit device_ptr(__U *);
  template <class __U> __DIMCHECK_ANYWHERE device_ptr(const device_ptr<__U> &);
  __DIMCHECK_ANYWHERE __T *get() const;
  __DIMCHECK_ANYWHERE explicit operator bool() const;
};

template <class __T> __DIMCHECK_ANYWHERE device_ptr<__T> device_pointer_cast(__T *);
template <class __T>
__DIMCHECK_ANYWHERE device_ptr<__T> device_pointer_cast(const device_ptr<__T> &);
template <class __T> __DIMCHECK_ANYWHERE __T *raw_pointer_cast(__T *);
template <class __T> __DIMCHECK_ANYWHERE __T *raw_pointer_cast(device_ptr<__T>);
template <class __T = void> device_ptr<__T> device_malloc(size_t);
template <class __T> void device_free(device_ptr<__T>);

template <class __P>
struct normal_iterator : __iterator<normal_iterator<__P>, __value_of<__P>, __reference_of<__P>> {
  __P __place;
  __DIMCHECK_ANYWHERE normal_iterator();
  template <class __Q> __DIMCHECK_ANYWHERE normal_iterator(const normal_iterator<__Q> &);
  __DIMCHECK_ANYWHERE const __P &base() const;
};

template <class __T> struct counting_iterator : __iterator<counting_iterator<__T>, __T> {
  __T __count;
  __DIMCHECK_ANYWHERE explicit counting_iterator(__T = __T());
};
template <class __T> struct constant_iterator : __iterator<constant_iterator<__T>, __T> {
  __T __constant;
  __DIMCHECK_ANYWHERE constant_iterator(const __T & = __T());
};
template <class __T = void>
struct discard_iterator : __iterator<discard_iterator<__T>, char, char &> {};
template <class __I>
struct reverse_iterator : __iterator<reverse_iterator<__I>, __value_of<__I>, __reference_of<__I>> {
  __I __base;
  __DIMCHECK_ANYWHERE explicit reverse_iterator(__I);
};
template <class __I, class __J>
struct permutation_iterator
    : __iterator<permutation_iterator<__I, __J>, __value_of<__I>, __reference_of<__I>> {
  __I __elements;
  __J __indices;
  __DIMCHECK_ANYWHERE permutation_iterator(__I, __J);
};
template <class __F, class __I>
struct transform_iterator
    : __iterator<transform_iterator<__F, __I>, typename std::decay<decltype(std::declval<__F &>()(
                                                   std::declval<__value_of<__I> &>()))>::type> {
  __I __base;
  __F __function;
  __DIMCHECK_ANYWHERE transform_iterator(__I, __F);
};
template <class __Tuple> struct zip_iterator;
template <class... __I>
struct zip_iterator<tuple<__I...>>
    : __iterator<zip_iterator<tuple<__I...>>, tuple<__value_of<__I>...>,
                 tuple<__reference_of<__I>...>> {
  tuple<__I...> __parts;
  __DIMCHECK_ANYWHERE zip_iterator(tuple<__I...>);
};
template <class __T> __DIMCHECK_ANYWHERE counting_iterator<__T> make_counting_iterator(__T);
template <class __T> __DIMCHECK_ANYWHERE constant_iterator<__T> make_constant_iterator(__T);
__DIMCHECK_ANYWHERE discard_iterator<> make_discard_iterator(ptrdiff_t = 0);
template <class __I> __DIMCHECK_ANYWHERE reverse_iterator<__I> make_reverse_iterator(__I);
template <class __I, class __J>
__DIMCHECK_ANYWHERE permutation_iterator<__I, __J> make_permutation_iterator(__I, __J);
template <class __F, class __I>
__DIMCHECK_ANYWHERE transform_iterator<__F, __I> make_transform_iterator(__I, __F);
template <class... __I>
__DIMCHECK_ANYWHERE zip_iterator<tuple<__I...>> make_zip_iterator(tuple<__I...>);
template <class... __I> __DIMCHECK_ANYWHERE zip_iterator<tuple<__I...>> make_zip_iterator(__I...);

template <class __T, class __P, class __ConstP> class vector_base {
  __P __storage;
  size_t __size, __capacity;

public:
  using value_type = __T;
  using size_type = size_t;
  using pointer = __P;
  using iterator = normal_iterator<__P>;
  using const_iterator = normal_iterator<__ConstP>;
  ~vector_base();
  size_t size() const;
  size_t capacity() const;
  bool empty() const;
  __P data();
  __ConstP data() const;
  iterator begin();
  iterator end();
  const_iterator begin() const;
  const_iterator end() const;
  const_iterator cbegin() const;
  const_iterator cend() const;
  reverse_iterator<iterator> rbegin();
  reverse_iterator<iterator> rend();
  __reference_of<__P> operator[](size_t);
  __reference_of<__P> front();
  __reference_of<__P> back();
  __reference_of<__ConstP> operator[](size_t) const;
  __reference_of<__ConstP> front() const;
  __reference_of<__ConstP> back() const;
  void resize(size_t);
  void resize(size_t, const __T &);
  void reserve(size_t);
  void clear();
  void shrink_to_fit();
  void push_back(const __T &);
  void pop_back();
  void swap(vector_base &);
  template <class __A, class __B> void assign(__A, __B);
  template <class... __A> iterator erase(__A...);
  template <class... __A> void insert(__A...);
};

#define __DIMCHECK_VECTOR(__name, ...)                                                             \
  template <class __T> class __name : public vector_base<__T, __VA_ARGS__> {                       \
  public:                                                                                          \
    __name();                                                                                      \
    explicit __name(size_t);                                                                       \
    explicit __name(size_t, const __T &);                                                          \
    __name(const __name &);                                                                        \
    __name(std::initializer_list<__T>);                                                            \
    template <class... __O> __name(const vector_base<__O...> &);                                   \
    template <class... __O> __name(const std::vector<__O...> &);                                   \
    template <class __I, class = __value_of<__I>> __name(__I, __I);                                \
    __name &operator=(const __name &);                                                             \
  };
__DIMCHECK_VECTOR(host_vector, __T *, const __T *)
__DIMCHECK_VECTOR(device_vector, device_ptr<__T>, device_ptr<const __T>)
#undef __DIMCHECK_VECTOR

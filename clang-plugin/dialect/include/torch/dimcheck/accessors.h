// Views of a tensor's memory with its sizes and strides.
#pragma once
#pragma clang system_header

namespace at {

template <class T> struct DefaultPtrTraits { typedef T *PtrType; };
template <class T> struct RestrictPtrTraits { typedef T *__restrict__ PtrType; };

template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits, class index_t = int64_t>
class TensorAccessorBase {
public:
  typedef typename PtrTraits<T>::PtrType PtrType;
  C10_HOST_DEVICE TensorAccessorBase(PtrType data, const index_t *sizes, const index_t *strides)
      : data_(data), sizes_(sizes), strides_(strides) {}
  IntArrayRef sizes() const;
  IntArrayRef strides() const;
  C10_HOST_DEVICE index_t size(index_t i) const { return sizes_[i]; }
  C10_HOST_DEVICE index_t stride(index_t i) const { return strides_[i]; }
  C10_HOST_DEVICE PtrType data() const { return data_; }

protected:
  PtrType data_;
  const index_t *sizes_;
  const index_t *strides_;
};

template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits, class index_t = int64_t>
class GenericPackedTensorAccessorBase {
public:
  typedef typename PtrTraits<T>::PtrType PtrType;
  template <class source_index_t>
  GenericPackedTensorAccessorBase(PtrType data, const source_index_t *sizes, const source_index_t *strides);
  C10_HOST_DEVICE index_t size(index_t i) const { return sizes_[i]; }
  C10_HOST_DEVICE index_t stride(index_t i) const { return strides_[i]; }
  C10_HOST_DEVICE PtrType data() const { return data_; }

protected:
  PtrType data_;
  index_t sizes_[N];
  index_t strides_[N];
};

#define DIMCHECK_ACCESSOR(Name)                                                                    \
  template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits,                \
            class index_t = int64_t>                                                               \
  class Name : public Name##Base<T, N, PtrTraits, index_t> {                                       \
  public:                                                                                          \
    using Name##Base<T, N, PtrTraits, index_t>::Name##Base;                                        \
    C10_HOST_DEVICE TensorAccessor<T, N - 1, PtrTraits, index_t> operator[](index_t i) const {     \
      return TensorAccessor<T, N - 1, PtrTraits, index_t>(this->data_ + this->strides_[0] * i,     \
                                                          this->sizes_ + 1, this->strides_ + 1);   \
    }                                                                                              \
  };                                                                                               \
  template <class T, template <class> class PtrTraits, class index_t>                              \
  class Name<T, 1, PtrTraits, index_t> : public Name##Base<T, 1, PtrTraits, index_t> {             \
  public:                                                                                          \
    using Name##Base<T, 1, PtrTraits, index_t>::Name##Base;                                        \
    C10_HOST_DEVICE T &operator[](index_t i) const { return this->data_[this->strides_[0] * i]; }  \
  };
DIMCHECK_ACCESSOR(TensorAccessor)
DIMCHECK_ACCESSOR(GenericPackedTensorAccessor)
#undef DIMCHECK_ACCESSOR

template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits, class index_t = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, PtrTraits, index_t>;
template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, PtrTraits, int32_t>;
template <class T, size_t N, template <class> class PtrTraits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, PtrTraits, int64_t>;

} // namespace at

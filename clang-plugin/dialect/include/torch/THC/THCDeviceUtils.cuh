#pragma once
#pragma clang system_header
#include <ATen/cuda/DeviceUtils.cuh>

template <class T> C10_HOST_DEVICE inline T THCCeilDiv(T a, T b) { return (a + b - 1) / b; }
template <class T> C10_HOST_DEVICE inline T THCRoundUp(T a, T b) { return THCCeilDiv(a, b) * b; }

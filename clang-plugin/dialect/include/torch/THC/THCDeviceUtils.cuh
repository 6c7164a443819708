#pragma once
#pragma clang system_header
#include <ATen/cuda/DeviceUtils.cuh>

// Extensions have defined these themselves since PyTorch removed them. Theirs then fit better.
template <class T, class... None> C10_HOST_DEVICE inline T THCCeilDiv(T a, T b, None...) { return (a + b - 1) / b; }
template <class T, class... None> C10_HOST_DEVICE inline T THCRoundUp(T a, T b, None...) { return (a + b - 1) / b * b; }

// The commonly used constants of CUDA's mathematical library, for machines with no toolkit.
#pragma once
#pragma clang system_header

#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_NORM_HUGE_F __FLT_MAX__
#define CUDART_PI_F 3.14159265f
#define CUDART_INF __builtin_inf()
#define CUDART_NAN __builtin_nan("")
#define CUDART_PI 3.141592653589793

// The interface that PyTorch 1.11 removed, which older extensions still use.
#pragma once
#pragma clang system_header
#include <dimcheck/torch.h>

void *THCudaMalloc(THCState *state, size_t size);
void THCudaFree(THCState *state, void *ptr);
cudaStream_t THCState_getCurrentStream(THCState *state);
#define THCudaCheck C10_CUDA_CHECK
#define THAssert AT_ASSERT
#define THArgCheck AT_ASSERT
#define THError AT_ERROR

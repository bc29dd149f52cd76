/* The part of CUDA's driver API that the check calls. Each function returns a CUresult. Devices are
 * ints, and contexts, modules, functions and streams are pointers. */
#ifndef TOOLS_HWCHECK_CUBIN_LIBCUDA_H
#define TOOLS_HWCHECK_CUBIN_LIBCUDA_H

#include "util/macros.h"

enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_NOT_READY = 600,

    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
};

#define LIBCUDA_FUNCTIONS(X)                                                                 \
    X(cuInit, unsigned flags)                                                                \
    X(cuDriverGetVersion, int *version)                                                      \
    X(cuGetErrorName, int error, const char **name)                                          \
    X(cuDeviceGetCount, int *count)                                                          \
    X(cuDeviceGet, int *device, int ordinal)                                                 \
    X(cuDeviceGetName, char *name, int size_B, int device)                                   \
    X(cuDeviceGetAttribute, int *value, int attribute, int device)                           \
    X(cuDevicePrimaryCtxRetain, void **context, int device)                                  \
    X(cuCtxSetCurrent, void *context)                                                        \
    X(cuMemAlloc_v2, uint64_t *address, size_t size_B)                                       \
    X(cuMemcpyHtoD_v2, uint64_t to, const void *from, size_t size_B)                         \
    X(cuMemcpyDtoH_v2, void *to, uint64_t from, size_t size_B)                               \
    X(cuModuleLoadData, void **module, const void *image)                                    \
    X(cuModuleGetFunction, void **function, void *module, const char *name)                  \
    X(cuModuleUnload, void *module)                                                          \
    X(cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,     \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_B, void *stream, \
      void **parameters, void **extra)                                                       \
    X(cuStreamQuery, void *stream)

#define DECLARE_FUNCTION(name, ...) EXPORTED int name(__VA_ARGS__);
LIBCUDA_FUNCTIONS(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION

#endif

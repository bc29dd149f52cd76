/* Launches through libcuda, which is loaded at run time. It changes no setting of the card. */
#include "tools/hwcheck/cubin/launch.h"
#include "tools/hwcheck/cubin/libcuda.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

enum {
    OLDEST_CUDA = 13000, /* whose format of cubins we write */
    HANG_AFTER_US = 5 * 1000 * 1000,
    LONGEST_PAUSE_US = 100 * 1000,
};

struct libcuda {
#define MEMBER(name, ...) __typeof__(name) *(name);
    LIBCUDA_FUNCTIONS(MEMBER)
#undef MEMBER

    uint64_t input_address;
    uint64_t output_address;
};

static bool succeeds(const struct libcuda *cuda, const char *call, int result, struct fault *fault)
{
    const char *name = NULL;
    if (result == CUDA_SUCCESS)
        return true;

    cuda->cuGetErrorName(result, &name);
    return fault_set(fault, "libcuda", "%s gives %d (%s)", call, result, name ? name : "no name");
}

/* Needs `cuda` and `fault` in scope. */
#define CALL(name, ...) succeeds(cuda, #name, cuda->name(__VA_ARGS__), fault)

static bool load_library(struct libcuda *cuda, struct fault *fault)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return fault_set(fault, "libcuda", "%s", dlerror());

#define LOAD(name, ...)                 \
    cuda->name = dlsym(library, #name); \
    if (!cuda->name)                    \
        return fault_set(fault, "libcuda", "it lacks " #name);
    LIBCUDA_FUNCTIONS(LOAD)
#undef LOAD

    return true;
}

static enum gpu_status find_device(struct gpu *gpu, int *device, struct fault *fault)
{
    const struct libcuda *cuda = gpu->cuda;
    int count;
    if (!CALL(cuDeviceGetCount, &count))
        return GPU_BROKEN;

    for (int ordinal = 0; ordinal < count; ordinal++) {
        int major;
        int minor;
        if (!CALL(cuDeviceGet, device, ordinal) ||
            !CALL(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                  *device) ||
            !CALL(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                  *device))
            return GPU_BROKEN;

        gpu->sm = 10 * major + minor;
        if (isa_of_sm(gpu->sm, &(enum compiler_isa){0}))
            return GPU_OPEN;
    }

    fault_set(fault, "libcuda", "none of its %d GPUs is sm_75, sm_86, sm_89 or sm_90", count);
    return GPU_ABSENT;
}

enum gpu_status open_gpu(struct gpu *gpu, struct fault *fault)
{
    static struct libcuda library;
    struct libcuda *cuda = &library;

    *gpu = (struct gpu){.cuda = cuda};
    if (!load_library(cuda, fault))
        return GPU_ABSENT;

    int result = cuda->cuInit(0);
    bool is_absent = result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY;
    int version;
    if (!succeeds(cuda, "cuInit", result, fault) || !CALL(cuDriverGetVersion, &version))
        return is_absent ? GPU_ABSENT : GPU_BROKEN;
    if (version < OLDEST_CUDA) {
        fault_set(fault, "libcuda", "its version is %d, and cubins need %d", version, OLDEST_CUDA);
        return GPU_ABSENT;
    }

    int device;
    enum gpu_status status = find_device(gpu, &device, fault);
    if (status != GPU_OPEN)
        return status;

    char name[96];
    void *context;
    if (!CALL(cuDeviceGetName, name, sizeof(name), device) ||
        !CALL(cuDevicePrimaryCtxRetain, &context, device) || !CALL(cuCtxSetCurrent, context) ||
        !CALL(cuMemAlloc_v2, &cuda->input_address, LAUNCH_BUFFER_B) ||
        !CALL(cuMemAlloc_v2, &cuda->output_address, LAUNCH_BUFFER_B))
        return GPU_BROKEN;

    snprintf(gpu->description, sizeof(gpu->description), "libcuda %d: %s", version, name);
    return GPU_OPEN;
}

/* It polls, because a call that waits would never return from a hang. */
static bool wait_for_kernel(struct gpu *gpu, struct fault *fault)
{
    unsigned pause_us = 10;

    for (unsigned waited_us = 0; waited_us < HANG_AFTER_US; waited_us += pause_us) {
        int result = gpu->cuda->cuStreamQuery(NULL);
        if (result != CUDA_ERROR_NOT_READY)
            return succeeds(gpu->cuda, "the kernel", result, fault);

        pause_us = MIN(2 * pause_us, LONGEST_PAUSE_US);
        usleep(pause_us);
    }

    gpu->is_hung = true;
    return fault_set(fault, "hang", "the kernel has not ended after %d ms", HANG_AFTER_US / 1000);
}

bool launch_on_gpu(struct gpu *gpu, const struct job *job, uint64_t *output, struct fault *fault)
{
    const struct libcuda *cuda = gpu->cuda;
    struct root root = root_with_buffers(job->root, cuda->input_address, cuda->output_address);
    const uint32_t *grid = root.group_count;
    void *parameters[] = {&root};
    void *module;
    void *function;

    /* After a failure the context is not used again, so the module may stay. */
    return CALL(cuMemcpyHtoD_v2, cuda->input_address, job->input, LAUNCH_BUFFER_B) &&
           CALL(cuMemcpyHtoD_v2, cuda->output_address, output, LAUNCH_BUFFER_B) &&
           CALL(cuModuleLoadData, &module, job->cubin.bytes) &&
           CALL(cuModuleGetFunction, &function, module, CUBIN_KERNEL) &&
           CALL(cuLaunchKernel, function, grid[0], grid[1], grid[2], job->block[0], job->block[1],
                job->block[2], 0, NULL, parameters, NULL) &&
           wait_for_kernel(gpu, fault) &&
           CALL(cuMemcpyDtoH_v2, output, cuda->output_address, LAUNCH_BUFFER_B) &&
           CALL(cuModuleUnload, module);
}

/* A libcuda whose GPU is the model, so that the code that calls the real one can be tested.
 *
 * FAKE_SM is the GPU's SM, or 0 for no GPU. FAKE_FLAW makes each launch go wrong: `bit` flips the
 * lowest bit of the output, `fault` reports an error, and `hang` never ends. */
#include "tools/hwcheck/cubin/launch.h"
#include "tools/hwcheck/cubin/libcuda.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    VERSION = 13000,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_LAUNCH_FAILED = 719,
};

static struct job job;
static uint64_t output[BUFFER_WORDS];
static uint64_t *const buffers[] = {job.input, output};
static unsigned allocations;
static void *current_context;
static int launch_result;

static int fake_sm(void)
{
    const char *sm = getenv("FAKE_SM");
    return sm ? (int)strtol(sm, NULL, 10) : 0;
}

static bool has_flaw(const char *name)
{
    const char *flaw = getenv("FAKE_FLAW");
    return flaw && strcmp(flaw, name) == 0;
}

static int require(bool condition)
{
    return condition ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/* A buffer's address is a multiple of its size. */
static uint64_t *buffer_at(uint64_t address)
{
    return buffers[address / LAUNCH_BUFFER_B - 1];
}

int cuInit(unsigned flags)
{
    return fake_sm() ? require(flags == 0) : CUDA_ERROR_NO_DEVICE;
}

int cuDriverGetVersion(int *version)
{
    *version = VERSION;
    return CUDA_SUCCESS;
}

int cuGetErrorName(int error, const char **name)
{
    *name = error == CUDA_ERROR_LAUNCH_FAILED ? "CUDA_ERROR_LAUNCH_FAILED" : NULL;
    return require(*name);
}

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return CUDA_SUCCESS;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return require(ordinal == 0);
}

int cuDeviceGetName(char *name, int size_B, int device)
{
    snprintf(name, size_B, "a fake on the model");
    return require(device == 0);
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    bool is_major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;

    *value = is_major ? fake_sm() / 10 : fake_sm() % 10;
    return require(device == 0);
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = &job;
    return require(device == 0);
}

int cuCtxSetCurrent(void *context)
{
    current_context = context;
    return CUDA_SUCCESS;
}

int cuMemAlloc_v2(uint64_t *address, size_t size_B)
{
    *address = (uint64_t)++allocations * LAUNCH_BUFFER_B;
    return require(current_context && size_B == LAUNCH_BUFFER_B &&
                   allocations <= ARRAY_LENGTH(buffers));
}

int cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t size_B)
{
    memcpy(buffer_at(to), from, size_B);
    return CUDA_SUCCESS;
}

int cuMemcpyDtoH_v2(void *to, uint64_t from, size_t size_B)
{
    memcpy(to, buffer_at(from), size_B);
    return CUDA_SUCCESS;
}

int cuModuleLoadData(void **module, const void *image)
{
    struct cubin_kernel kernel;

    *module = (void *)image;
    return require(cubin_read(image, &kernel) && (int)kernel.sm == fake_sm());
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
    *function = module;
    return require(strcmp(name, CUBIN_KERNEL) == 0);
}

int cuModuleUnload(void *module)
{
    return require(module == job.cubin.bytes);
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_B,
                   void *stream, void **parameters, void **extra)
{
    const uint32_t grid[] = {grid_x, grid_y, grid_z};
    const uint32_t block[] = {block_x, block_y, block_z};

    job.cubin.bytes = function;
    memcpy(&job.root, parameters[0], sizeof(job.root));
    memcpy(job.root.group_count, grid, sizeof(grid));
    memcpy(job.block, block, sizeof(block));

    bool has_run = launch_on_model(&job, output, &(struct fault){0}) && !has_flaw("fault");
    launch_result = has_run ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
    output[0] ^= has_flaw("bit");

    return require(!shared_B && !stream && !extra &&
                   buffer_at(job.root.buffers[0].address) == job.input &&
                   buffer_at(job.root.buffers[1].address) == output);
}

int cuStreamQuery(void *stream)
{
    return stream || has_flaw("hang") ? CUDA_ERROR_NOT_READY : launch_result;
}

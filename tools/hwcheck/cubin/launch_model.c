/* Does for a cubin what CUDA does, on the model's shader core. */
#include "model/nv/shader/dispatch.h"
#include "tools/hwcheck/cubin/launch.h"

#define CODE_ADDRESS UINT64_C(0x7f0500000000)
#define PARAMETERS_ADDRESS UINT64_C(0x7f0600000000)
#define DATA_ADDRESS UINT64_C(0x7f0700000000)

enum {
    BANK_B = 1024,
    BANK_FILLING = 0xa5,
    BELOW_FRAME_B = 256,
    WATCHDOG_INSTRUCTIONS = 1 << 24,
};

static bool dispatch(const struct cubin_kernel *kernel, const struct job *job,
                     struct memory *memory, struct fault *fault)
{
    static const atomic_bool never;
    struct sass_dispatch grid = {
        .program_address = CODE_ADDRESS,
        .register_count = kernel->registers,
        .barrier_count = kernel->barriers,
        .shared_size_B = kernel->shared_B,
        .local_size_B = kernel->stack_B ? BELOW_FRAME_B + kernel->stack_B : 0,
        .banks[CUDA_PARAMETER_BANK] = {.valid = true,
                                       .address = PARAMETERS_ADDRESS,
                                       .size_B = kernel->parameters_at_B + kernel->parameters_B},
        .banks[CUDA_DATA_BANK] = {.valid = kernel->data_B > 0,
                                  .address = DATA_ADDRESS,
                                  .size_B = kernel->data_B},
        .cancel = &never,
    };
    memcpy(grid.grid, job->root.group_count, sizeof(grid.grid));
    memcpy(grid.block, job->block, sizeof(grid.block));

    struct sass_core *core = sass_core_create(&(struct sass_core_options){
        .sm = kernel->sm,
        .sm_count = 1,
        .warps_per_sm = 32,
        .runner = {.checks = true, .watchdog_instructions = WATCHDOG_INSTRUCTIONS},
    });
    if (!core)
        return fault_set(fault, "host-memory", "there is no memory for a shader core");

    bool succeeded = sass_core_dispatch(core, &grid, memory, fault);
    sass_core_destroy(core);
    return succeeded;
}

bool launch_on_model(const struct job *job, uint64_t *output, struct fault *fault)
{
    struct cubin_kernel kernel;
    if (!cubin_read(job->cubin.bytes, &kernel) || kernel.parameters_B != sizeof(job->root) ||
        kernel.parameters_at_B + kernel.parameters_B > BANK_B ||
        memcmp(kernel.block, job->block, sizeof(job->block)) != 0)
        return fault_set(fault, "cubin", "the file does not describe this launch");

    struct root root = root_with_buffers(job->root, MODEL_INPUT_ADDRESS, MODEL_OUTPUT_ADDRESS);
    uint32_t stack_top = BELOW_FRAME_B + kernel.stack_B;
    _Alignas(16) uint8_t bank[BANK_B];

    memset(bank, BANK_FILLING, sizeof(bank));
    memcpy(bank + CUDA_STACK_TOP_AT, &stack_top, sizeof(stack_top));
    memcpy(bank + kernel.parameters_at_B, &root, sizeof(root));

    const struct mapping mappings[] = {
        {MODEL_INPUT_ADDRESS, LAUNCH_BUFFER_B, (uint8_t *)job->input, .rights = RIGHT_READ},
        {MODEL_OUTPUT_ADDRESS, LAUNCH_BUFFER_B, (uint8_t *)output,
         .rights = RIGHT_READ | RIGHT_WRITE},
        {CODE_ADDRESS, kernel.code_B, (uint8_t *)kernel.code, .rights = RIGHT_READ | RIGHT_EXECUTE},
        {PARAMETERS_ADDRESS, sizeof(bank), bank, .rights = RIGHT_READ},
        {DATA_ADDRESS, kernel.data_B, (uint8_t *)kernel.data, .rights = RIGHT_READ},
    };
    struct memory *memory = memory_create(NULL);
    if (!memory)
        return fault_set(fault, "host-memory", "there is no memory for an address space");

    memory_set_mappings(memory, mappings, ARRAY_LENGTH(mappings) - !kernel.data_B);
    bool succeeded = dispatch(&kernel, job, memory, fault);
    memory_destroy(memory);
    return succeeded;
}

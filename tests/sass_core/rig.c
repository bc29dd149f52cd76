#include "tests/sass_core/rig.h"

#include <stdlib.h>

#define CONSTANTS_ADDRESS UINT64_C(0x200000000)
#define CODE_ADDRESS UINT64_C(0x300000000)

struct sass_rig *sass_rig_create(unsigned sm, bool portable)
{
    struct sass_core_options options = {
        .sm = sm,
        .sm_count = 3,
        .warps_per_sm = 48,
        .runner = {.checks = true, .portable = portable, .watchdog_instructions = 1000000},
    };
    struct sass_rig *rig = calloc(1, sizeof(*rig));
    if (!rig)
        abort();

    rig->sm = sm;
    rig->core = sass_core_create(&options);
    rig->memory = memory_create(NULL);
    if (!rig->core || !rig->memory)
        abort();

    struct mapping mappings[] = {
        {SASS_RIG_DATA_ADDRESS, sizeof(rig->data), (uint8_t *)rig->data,
         .rights = RIGHT_READ | RIGHT_WRITE},
        {CONSTANTS_ADDRESS, sizeof(rig->constants), (uint8_t *)rig->constants,
         .rights = RIGHT_READ},
        {CODE_ADDRESS, sizeof(rig->code), (uint8_t *)rig->code,
         .rights = RIGHT_READ | RIGHT_EXECUTE},
    };
    memcpy(rig->mappings, mappings, sizeof(rig->mappings));
    memory_set_mappings(rig->memory, rig->mappings, ARRAY_LENGTH(rig->mappings));

    rig->dispatch = (struct sass_dispatch){
        .program_address = CODE_ADDRESS,
        .grid = {1, 1, 1},
        .block = {32, 1, 1},
        .register_count = 32,
        .barrier_count = 1,
        .banks = {{.valid = true, .address = CONSTANTS_ADDRESS, .size_B = sizeof(rig->constants)}},
    };
    return rig;
}

void sass_rig_destroy(struct sass_rig *rig)
{
    sass_core_destroy(rig->core);
    memory_destroy(rig->memory);
    free(rig);
}

const char *sass_rig_run(struct sass_rig *rig)
{
    rig->fault = (struct fault){0};
    return sass_core_dispatch(rig->core, &rig->dispatch, rig->memory, &rig->fault)
               ? ""
               : rig->fault.check;
}

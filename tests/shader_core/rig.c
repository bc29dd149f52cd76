#include "tests/shader_core/rig.h"

#include "hw/amd/pm4/descriptors.h"
#include "tests/harness/check.h"
#include "tests/shader_core/assemble.h"

#include <stdlib.h>

#define CODE_ADDRESS UINT64_C(0x100000000)
#define OUTPUT_ADDRESS UINT64_C(0x200000000)
#define DATA_ADDRESS UINT64_C(0x300000000)
#define SCRATCH_ADDRESS UINT64_C(0x400000000)

enum {
    USER_SGPRS = 10,
    VGPRS = 32,
    KEEP_DENORMALS = 0xf0,
};

void rig_set_field(uint32_t *word, unsigned field, uint32_t value)
{
    *word = (*word & ~FIELD_MASK(field)) | FIELD(field, value);
}

void rig_set_threads(struct rig *rig, unsigned threads)
{
    rig->dispatch.size[0] = threads;
    rig->dispatch.last_size[0] = threads;
}

static void map_memory(struct rig *rig)
{
    unsigned rights = RIGHT_READ | RIGHT_WRITE;
    unsigned half_B = RIG_DATA_B / 2;
    struct mapping mappings[] = {
        {CODE_ADDRESS, RIG_CODE_B, rig->code, .rights = RIGHT_READ | RIGHT_EXECUTE},
        {OUTPUT_ADDRESS, RIG_OUTPUT_B, (uint8_t *)rig->output, .rights = rights},
        {DATA_ADDRESS, half_B, rig->data, .rights = rights},
        {DATA_ADDRESS + half_B, half_B, rig->data + half_B, .rights = rights},
        {SCRATCH_ADDRESS, RIG_SCRATCH_B, rig->scratch, .rights = rights},
    };

    memcpy(rig->mappings, mappings, sizeof(rig->mappings));
    memory_set_mappings(rig->memory, rig->mappings, ARRAY_LENGTH(rig->mappings));
    for (unsigned i = 0; i < RIG_DATA_B; i++)
        rig->data[i] = i;
}

static struct shader_dispatch one_wave(unsigned wave_size)
{
    unsigned granule = wave_size == 32 ? COMPUTE_VGPR_GRANULE_WAVE32 : COMPUTE_VGPR_GRANULE_WAVE64;

    return (struct shader_dispatch){
        .program_address = CODE_ADDRESS,
        .wave_size = wave_size,
        .pgm_rsrc1 = FIELD(COMPUTE_PGM_RSRC1__VGPRS, VGPRS / granule - 1) |
                     FIELD(COMPUTE_PGM_RSRC1__FLOAT_MODE, KEEP_DENORMALS) |
                     FLAG(COMPUTE_PGM_RSRC1__DX10_CLAMP) | FLAG(COMPUTE_PGM_RSRC1__WGP_MODE),
        .pgm_rsrc2 = FIELD(COMPUTE_PGM_RSRC2__USER_SGPR, USER_SGPRS) |
                     FLAG(COMPUTE_PGM_RSRC2__TGID_X_EN) | FLAG(COMPUTE_PGM_RSRC2__TG_SIZE_EN),
        .user_data =
            {
                [1] = OUTPUT_ADDRESS >> 32,
                [3] = DATA_ADDRESS >> 32,
                [5] = DATA_ADDRESS >> 32,
                [6] = RIG_BUFFER_B,
                [7] = FIELD(SQ_BUF_RSRC_WORD3__FORMAT, BUF_FMT_32_FLOAT) |
                      FLAG(SQ_BUF_RSRC_WORD3__RESOURCE_LEVEL) |
                      FIELD(SQ_BUF_RSRC_WORD3__OOB_SELECT, SQ_OOB_COMPLETE),
                [9] = SCRATCH_ADDRESS >> 32,
            },
        .end = {1, 1, 1},
        .size = {wave_size, 1, 1},
        .last_size = {wave_size, 1, 1},
    };
}

struct rig *rig_create(struct runner_options options, unsigned wave_size)
{
    struct rig *rig = calloc(1, sizeof(*rig));
    CHECK(rig);

    rig->memory = memory_create(NULL);
    CHECK(rig->memory && runner_init(&rig->core, &amd_core_kind, options));

    map_memory(rig);
    rig->dispatch = one_wave(wave_size);
    return rig;
}

void rig_destroy(struct rig *rig)
{
    runner_finish(&rig->core);
    memory_destroy(rig->memory);
    free(rig);
}

size_t rig_assemble(struct rig *rig, const char *source)
{
    return assemble(source, rig->dispatch.wave_size, rig->code, RIG_CODE_B);
}

const char *rig_run(struct rig *rig)
{
    rig->fault = (struct fault){0};

    bool ran = shader_core_dispatch(&rig->core, &rig->dispatch, rig->memory, &rig->fault);
    CHECK_EQUAL(ran, !rig->fault.check);
    return ran ? "" : rig->fault.check;
}

/* What the launch of waves has in common, for compute and for each stage of a draw. */
#ifndef MODEL_AMD_SHADER_STAGE_H
#define MODEL_AMD_SHADER_STAGE_H

#include "model/amd/shader/wave.h"

enum {
    MAX_USER_SGPRS = 32
};

/* A program, and what its registers declare. */
struct shader_stage {
    uint64_t address;
    struct program_shape shape;
    uint32_t mode;
    bool spans_two_units; /* WGP_MODE */
    uint32_t lds_size_B;
    uint64_t border_colors;
    uint8_t *gds;

    bool uses_scratch;
    uint32_t tmpring_size;

    unsigned user_sgpr_count;
    uint32_t user_data[MAX_USER_SGPRS];
};

/* Takes the fields that every stage's PGM_RSRC1 has in the same place. */
void stage_set_resources(struct shader_stage *stage, unsigned wave_size, uint32_t rsrc1,
                         unsigned shared_vgpr_granules);

/* Checks the stage's sizes, and fills in the program of a grid and its number of workers. */
bool stage_plan(const struct shader_stage *stage, unsigned waves_per_group, struct grid *grid,
                struct fault *fault);

/* Readies a worker for the stage. */
void stage_begin(const struct shader_stage *stage, struct worker *worker);

/* Copies the user data to the SGPRs from `first` on, and returns the one after them. */
unsigned stage_load_user_data(const struct shader_stage *stage, struct wave *wave, unsigned first);

/* Gives an SGPR the wave's place in the scratch ring, if the stage uses it. */
void stage_load_scratch_offset(const struct shader_stage *stage, unsigned waves_per_group,
                               struct wave *wave, unsigned sgpr);

static inline void wave_set_exec(struct wave *wave, uint64_t lanes)
{
    scalar_write(wave, scalar_target(AMD_REG_EXEC_LO, 2), lanes & wave->all_lanes);
}

#endif

/* SCORIA_MODEL_PROFILE=state: the words of a draw, for comparing two drivers. */
#include "model/kernel/stats.h"
#include "model/nv/graphics/engine.h"

#include <stdio.h>

static void record(uint32_t vertex_count, const char *name, int index, uint32_t word)
{
    char full_name[96];

    if (index < 0)
        snprintf(full_name, sizeof(full_name), "%u.%s", vertex_count, name);
    else
        snprintf(full_name, sizeof(full_name), "%u.%s(%d)", vertex_count, name, index);
    stats_set("state", full_name, word);
}

static void record_methods(const struct engine *engine, uint32_t vertex_count)
{
    /* Those before belong to the host, and those after to a driver's macros. */
    for (uint32_t address = NV_HOST_METHODS_END; address < NVC5C0_SET_MME_SHADOW_SCRATCH;
         address += sizeof(uint32_t)) {
        unsigned index = address / sizeof(uint32_t);
        const struct nv_method *row = engine->rules[index].method;
        if (!row || !bitset_has(engine->set, index))
            continue;

        /* The others are actions, whose last word says nothing of this draw. */
        const char *name = strchr(row->name, '_') + 1;
        if (strstr(name, "SET_") || strstr(name, "CHECK_") == name)
            record(vertex_count, name,
                   row->count > 1 ? (int)((address - row->address) / row->stride_B) : -1,
                   engine->values[index]);
    }
}

void record_draw(const struct channel *channel, uint32_t vertex_count)
{
    static const char *const names[NV_PIPELINE_SLOTS] = {
        [NV_SHADER_VERTEX] = "SPH_VERTEX",
        [NV_SHADER_TESSELLATION_INIT] = "SPH_TESSELLATION_INIT",
        [NV_SHADER_TESSELLATION] = "SPH_TESSELLATION",
        [NV_SHADER_GEOMETRY] = "SPH_GEOMETRY",
        [NV_SHADER_PIXEL] = "SPH_PIXEL",
    };

    record_methods(&channel->engines[NV_SUBCHANNEL_3D], vertex_count);
    for (unsigned type = NV_SHADER_VERTEX; type <= NV_SHADER_PIXEL; type++) {
        const struct sass_stage *stage = channel->graphics->draw.stages[type];
        for (int i = 0; stage && i < NV_SPH_WORDS; i++) {
            if (stage->header.words[i])
                record(vertex_count, names[type], i, stage->header.words[i]);
        }
    }
}

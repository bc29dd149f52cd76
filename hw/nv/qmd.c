#include "hw/nv/qmd.h"

#define PLACE(name, bit, width) [NV_QMD_##name] = {bit, width, 0, 0},
#define INDEXED(name, bit, width, stride, shift) [NV_QMD_##name] = {bit, width, stride, shift},

#define VERSIONS_2_AND_3                                \
    PLACE(QMD_GROUP_ID, 128, 6)                         \
    PLACE(SM_GLOBAL_CACHING_ENABLE, 134, 1)             \
    PLACE(INVALIDATE_TEXTURE_HEADER_CACHE, 186, 1)      \
    PLACE(INVALIDATE_TEXTURE_SAMPLER_CACHE, 187, 1)     \
    PLACE(INVALIDATE_TEXTURE_DATA_CACHE, 188, 1)        \
    PLACE(INVALIDATE_SHADER_DATA_CACHE, 189, 1)         \
    PLACE(INVALIDATE_INSTRUCTION_CACHE, 190, 1)         \
    PLACE(INVALIDATE_SHADER_CONSTANT_CACHE, 191, 1)     \
    PLACE(CWD_MEMBAR_TYPE, 368, 2)                      \
    PLACE(API_VISIBLE_CALL_LIMIT, 378, 1)               \
    PLACE(SAMPLER_INDEX, 382, 1)                        \
    PLACE(CTA_RASTER_WIDTH, 384, 32)                    \
    PLACE(CTA_RASTER_HEIGHT, 416, 16)                   \
    PLACE(CTA_RASTER_DEPTH, 448, 16)                    \
    PLACE(SHARED_MEMORY_SIZE, 544, 18)                  \
    PLACE(QMD_VERSION, 576, 4)                          \
    PLACE(QMD_MAJOR_VERSION, 580, 4)                    \
    PLACE(CTA_THREAD_DIMENSION0, 592, 16)               \
    PLACE(CTA_THREAD_DIMENSION1, 608, 16)               \
    PLACE(CTA_THREAD_DIMENSION2, 624, 16)               \
    INDEXED(CONSTANT_BUFFER_VALID, 640, 1, 1, 0)        \
    PLACE(REGISTER_COUNT, 648, 9)                       \
    INDEXED(CONSTANT_BUFFER_ADDR, 1024, 49, 64, 0)      \
    INDEXED(CONSTANT_BUFFER_INVALIDATE, 1074, 1, 64, 0) \
    INDEXED(CONSTANT_BUFFER_SIZE, 1075, 13, 64, 4)      \
    PLACE(PROGRAM_ADDRESS, 1536, 49)

#define VERSION_2                                   \
    PLACE(MIN_SM_CONFIG_SHARED_MEM_SIZE, 562, 7)    \
    PLACE(MAX_SM_CONFIG_SHARED_MEM_SIZE, 569, 7)    \
    PLACE(TARGET_SM_CONFIG_SHARED_MEM_SIZE, 657, 7) \
    PLACE(SHADER_LOCAL_MEMORY_LOW_SIZE, 928, 24)    \
    PLACE(BARRIER_COUNT, 955, 5)                    \
    PLACE(SHADER_LOCAL_MEMORY_HIGH_SIZE, 960, 24)   \
    PLACE(SASS_VERSION, 1016, 8)

#define VERSION_3                                   \
    PLACE(MIN_SM_CONFIG_SHARED_MEM_SIZE, 562, 6)    \
    PLACE(MAX_SM_CONFIG_SHARED_MEM_SIZE, 569, 6)    \
    PLACE(TARGET_SM_CONFIG_SHARED_MEM_SIZE, 657, 6) \
    PLACE(SHADER_LOCAL_MEMORY_LOW_SIZE, 736, 24)    \
    PLACE(BARRIER_COUNT, 763, 5)                    \
    PLACE(SHADER_LOCAL_MEMORY_HIGH_SIZE, 1600, 24)  \
    PLACE(SASS_VERSION, 1656, 8)

#define VERSION_4                                     \
    PLACE(QMD_GROUP_ID, 16, 6)                        \
    PLACE(QMD_TYPE, 23, 3)                            \
    INDEXED(CONSTANT_BUFFER_VALID, 416, 1, 4, 0)      \
    INDEXED(CONSTANT_BUFFER_INVALIDATE, 419, 1, 4, 0) \
    PLACE(SHADER_LOCAL_MEMORY_LOW_SIZE, 512, 24)      \
    PLACE(SASS_VERSION, 536, 8)                       \
    PLACE(SHADER_LOCAL_MEMORY_HIGH_SIZE, 544, 24)     \
    PLACE(API_VISIBLE_CALL_LIMIT, 568, 1)             \
    PLACE(SAMPLER_INDEX, 569, 1)                      \
    PLACE(QMD_VERSION, 576, 4)                        \
    PLACE(QMD_MAJOR_VERSION, 580, 4)                  \
    PLACE(SHARED_MEMORY_SIZE, 584, 18)                \
    PLACE(INVALIDATE_TEXTURE_HEADER_CACHE, 602, 1)    \
    PLACE(INVALIDATE_TEXTURE_SAMPLER_CACHE, 603, 1)   \
    PLACE(INVALIDATE_TEXTURE_DATA_CACHE, 604, 1)      \
    PLACE(INVALIDATE_SHADER_DATA_CACHE, 605, 1)       \
    PLACE(INVALIDATE_INSTRUCTION_CACHE, 606, 1)       \
    PLACE(INVALIDATE_SHADER_CONSTANT_CACHE, 607, 1)   \
    PLACE(MIN_SM_CONFIG_SHARED_MEM_SIZE, 608, 6)      \
    PLACE(MAX_SM_CONFIG_SHARED_MEM_SIZE, 614, 6)      \
    PLACE(TARGET_SM_CONFIG_SHARED_MEM_SIZE, 620, 6)   \
    PLACE(CTA_RASTER_WIDTH, 1024, 32)                 \
    PLACE(CTA_RASTER_HEIGHT, 1056, 16)                \
    PLACE(CTA_RASTER_DEPTH, 1088, 16)                 \
    PLACE(CWD_MEMBAR_TYPE, 1136, 2)                   \
    PLACE(CTA_THREAD_DIMENSION0, 1152, 16)            \
    PLACE(CTA_THREAD_DIMENSION1, 1168, 16)            \
    PLACE(CTA_THREAD_DIMENSION2, 1184, 16)            \
    PLACE(REGISTER_COUNT, 1200, 9)                    \
    PLACE(BARRIER_COUNT, 1211, 5)                     \
    PLACE(PROGRAM_ADDRESS, 1216, 57)                  \
    INDEXED(CONSTANT_BUFFER_ADDR, 1536, 51, 64, 6)    \
    INDEXED(CONSTANT_BUFFER_SIZE, 1587, 13, 64, 4)

static const struct nv_qmd_layout layouts[] = {
    {2, 2, 256, {VERSIONS_2_AND_3 VERSION_2}},
    {2, 3, 256, {VERSIONS_2_AND_3 VERSION_2}},
    {3, 0, 256, {VERSIONS_2_AND_3 VERSION_3}},
    {4, 0, 384, {VERSION_4}},
};

const struct nv_qmd_layout *nv_qmd_layout(unsigned major_version, unsigned minor_version)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(layouts); i++) {
        if (layouts[i].major_version == major_version && layouts[i].minor_version == minor_version)
            return &layouts[i];
    }
    return NULL;
}

void nv_qmd_init(const struct nv_qmd_layout *layout, uint32_t *qmd)
{
    memset(qmd, 0, layout->size_B);
    nv_qmd_set(layout, qmd, NV_QMD_QMD_MAJOR_VERSION, 0, layout->major_version);
    nv_qmd_set(layout, qmd, NV_QMD_QMD_VERSION, 0, layout->minor_version);
    nv_qmd_set(layout, qmd, NV_QMD_QMD_TYPE, 0, NV_QMD_TYPE_GRID_CTA);
}

/* No field leaves its aligned pair of words. */

void nv_qmd_set(const struct nv_qmd_layout *layout, uint32_t *qmd, enum nv_qmd_field field,
                unsigned index, uint64_t value)
{
    struct nv_qmd_place place = layout->places[field];
    unsigned bit = place.bit + index * place.stride;
    uint64_t mask = low_bits(place.width) << bit % 64;

    uint64_t pair;
    memcpy(&pair, &qmd[bit / 64 * 2], sizeof(pair));
    pair = (pair & ~mask) | (value >> place.shift << bit % 64 & mask);
    memcpy(&qmd[bit / 64 * 2], &pair, sizeof(pair));
}

uint64_t nv_qmd_get(const struct nv_qmd_layout *layout, const uint32_t *qmd,
                    enum nv_qmd_field field, unsigned index)
{
    struct nv_qmd_place place = layout->places[field];
    unsigned bit = place.bit + index * place.stride;

    uint64_t pair;
    memcpy(&pair, &qmd[bit / 64 * 2], sizeof(pair));
    return (pair >> bit % 64 & low_bits(place.width)) << place.shift;
}

const char *nv_qmd_field_name(enum nv_qmd_field field)
{
#define NAME(name) #name,
    static const char *const names[] = {NV_QMD_FIELDS(NAME)};
#undef NAME
    return names[field];
}

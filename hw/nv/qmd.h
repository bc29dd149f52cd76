/* The QMD, which describes one launch of a compute grid, in versions 2.2, 2.3, 3.0 and 4.0.
 *
 * The fields have NVIDIA's names, and the same meaning in every version: an address is whole, and
 * sizes are in bytes, however the version stores them. */
#ifndef HW_NV_QMD_H
#define HW_NV_QMD_H

#include "util/macros.h"

/* Only those with CONSTANT_BUFFER in their names take an index. */
#define NV_QMD_FIELDS(X)                \
    X(QMD_MAJOR_VERSION)                \
    X(QMD_VERSION)                      \
    X(QMD_TYPE)                         \
    X(QMD_GROUP_ID)                     \
    X(SM_GLOBAL_CACHING_ENABLE)         \
    X(API_VISIBLE_CALL_LIMIT)           \
    X(SAMPLER_INDEX)                    \
    X(SASS_VERSION)                     \
    X(CWD_MEMBAR_TYPE)                  \
    X(INVALIDATE_TEXTURE_HEADER_CACHE)  \
    X(INVALIDATE_TEXTURE_SAMPLER_CACHE) \
    X(INVALIDATE_TEXTURE_DATA_CACHE)    \
    X(INVALIDATE_SHADER_DATA_CACHE)     \
    X(INVALIDATE_INSTRUCTION_CACHE)     \
    X(INVALIDATE_SHADER_CONSTANT_CACHE) \
    X(CTA_RASTER_WIDTH)                 \
    X(CTA_RASTER_HEIGHT)                \
    X(CTA_RASTER_DEPTH)                 \
    X(CTA_THREAD_DIMENSION0)            \
    X(CTA_THREAD_DIMENSION1)            \
    X(CTA_THREAD_DIMENSION2)            \
    X(PROGRAM_ADDRESS)                  \
    X(REGISTER_COUNT)                   \
    X(BARRIER_COUNT)                    \
    X(SHARED_MEMORY_SIZE)               \
    X(MIN_SM_CONFIG_SHARED_MEM_SIZE)    \
    X(MAX_SM_CONFIG_SHARED_MEM_SIZE)    \
    X(TARGET_SM_CONFIG_SHARED_MEM_SIZE) \
    X(SHADER_LOCAL_MEMORY_LOW_SIZE)     \
    X(SHADER_LOCAL_MEMORY_HIGH_SIZE)    \
    X(CONSTANT_BUFFER_VALID)            \
    X(CONSTANT_BUFFER_ADDR)             \
    X(CONSTANT_BUFFER_SIZE)             \
    X(CONSTANT_BUFFER_INVALIDATE)

#define NV_QMD_ENUMERATOR(name) NV_QMD_##name,
enum nv_qmd_field {
    NV_QMD_FIELDS(NV_QMD_ENUMERATOR) NV_QMD_FIELD_COUNT
};
#undef NV_QMD_ENUMERATOR

enum {
    NV_QMD_ALIGNMENT_B = 256,
    NV_QMD_MAX_WORDS = 96,
    NV_QMD_CONSTANT_BUFFERS = 8,

    NV_CONSTANT_BUFFER_ALIGNMENT_B = 64,
    NV_CONSTANT_BUFFER_GRANULE_B = 16,
    NV_CONSTANT_BUFFER_MAX_B = 65536,
    NV_SHARED_MEMORY_GRANULE_B = 256,
    NV_LOCAL_MEMORY_GRANULE_B = 16, /* For one thread */

    NV_QMD_TYPE_GRID_CTA = 2,
    NV_QMD_API_VISIBLE_CALL_LIMIT_NO_CHECK = 1,
};

/* The value of a *_SM_CONFIG_SHARED_MEM_SIZE, for one of a chip's shared_sizes_KiB. */
#define NV_QMD_SM_CONFIG(size_KiB) ((size_KiB) / 4 + 1)

/* Where a field is. A version that lacks it has width 0: it reads as 0, and ignores writes. */
struct nv_qmd_place {
    uint16_t bit;
    uint8_t width;
    uint8_t stride; /* In bits, from one index to the next */
    uint8_t shift;  /* It holds the value shifted right. */
};

struct nv_qmd_layout {
    uint8_t major_version;
    uint8_t minor_version;
    unsigned size_B;
    struct nv_qmd_place places[NV_QMD_FIELD_COUNT];
};

/* NULL for an unknown version. All versions keep their numbers in the same place. */
const struct nv_qmd_layout *nv_qmd_layout(unsigned major_version, unsigned minor_version);

/* Clears a QMD, and sets its version and its type. */
void nv_qmd_init(const struct nv_qmd_layout *layout, uint32_t *qmd);

void nv_qmd_set(const struct nv_qmd_layout *layout, uint32_t *qmd, enum nv_qmd_field field,
                unsigned index, uint64_t value);
uint64_t nv_qmd_get(const struct nv_qmd_layout *layout, const uint32_t *qmd,
                    enum nv_qmd_field field, unsigned index);

const char *nv_qmd_field_name(enum nv_qmd_field field);

#endif

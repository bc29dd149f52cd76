/* The kind of a page, from Turing on: a part of its entry in the page table that decides how memory
 * orders the bytes of depth and stencil. Everything else may lie in pages of the first two kinds.
 */
#ifndef HW_NV_PAGE_KINDS_H
#define HW_NV_PAGE_KINDS_H

#include "hw/nv/classes/targets.h"

enum nv_page_kind {
    NV_MMU_PTE_KIND_PITCH = 0x00,
    NV_MMU_PTE_KIND_Z16 = 0x01,
    NV_MMU_PTE_KIND_S8 = 0x02,
    NV_MMU_PTE_KIND_S8Z24 = 0x03,
    NV_MMU_PTE_KIND_ZF32_X24S8 = 0x04,
    NV_MMU_PTE_KIND_Z24S8 = 0x05,
    NV_MMU_PTE_KIND_GENERIC_MEMORY = 0x06,
    NV_MMU_PTE_KIND_INVALID = 0x07, /* The kinds above it are compressible. */
};

/* The kind that a value of SET_ZT_FORMAT needs. */
static inline enum nv_page_kind nv_zeta_page_kind(unsigned format)
{
    switch (format) {
    case NVC597_SET_ZT_FORMAT__V_Z16:
        return NV_MMU_PTE_KIND_Z16;
    case NVC597_SET_ZT_FORMAT__V_S8:
        return NV_MMU_PTE_KIND_S8;
    case NVC597_SET_ZT_FORMAT__V_Z24S8:
        return NV_MMU_PTE_KIND_Z24S8;
    case NVC597_SET_ZT_FORMAT__V_X8Z24:
    case NVC597_SET_ZT_FORMAT__V_S8Z24:
        return NV_MMU_PTE_KIND_S8Z24;
    case NVC597_SET_ZT_FORMAT__V_ZF32_X24S8:
        return NV_MMU_PTE_KIND_ZF32_X24S8;
    default:
        return NV_MMU_PTE_KIND_GENERIC_MEMORY;
    }
}

#endif

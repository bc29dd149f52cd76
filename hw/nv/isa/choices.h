/* The values of the modifiers that layouts.c names: their codes, and how nvdisasm writes them. */
#ifndef HW_NV_ISA_CHOICES_H
#define HW_NV_ISA_CHOICES_H

#include "hw/nv/isa/layout.h"

static const struct nv_choice rounding[] = {
    {NV_ROUND_EVEN, 0, ""},
    {NV_ROUND_DOWN, 1, ".RM"},
    {NV_ROUND_UP, 2, ".RP"},
    {NV_ROUND_ZERO, 3, ".RZ"},
    {0},
};

static const struct nv_choice whole_rounding[] = {
    {NV_ROUND_EVEN, 0, ""},
    {NV_ROUND_DOWN, 1, ".FLOOR"},
    {NV_ROUND_UP, 2, ".CEIL"},
    {NV_ROUND_ZERO, 3, ".TRUNC"},
    {0},
};

static const struct nv_choice even_or_zero[] = {
    {NV_ROUND_EVEN, 0, ""},
    {NV_ROUND_ZERO, 3, ".RZ"},
    {0},
};

/* The values are sets of enum nv_relation. */
static const struct nv_choice float_relations[] = {
    {0, 0, ".F"},
    {1, 1, ".LT"},
    {2, 2, ".EQ"},
    {3, 3, ".LE"},
    {4, 4, ".GT"},
    {5, 5, ".NE"},
    {6, 6, ".GE"},
    {7, 7, ".NUM"},
    {8, 8, ".NAN"},
    {9, 9, ".LTU"},
    {10, 10, ".EQU"},
    {11, 11, ".LEU"},
    {12, 12, ".GTU"},
    {13, 13, ".NEU"},
    {14, 14, ".GEU"},
    {15, 15, ".T"},
    {0},
};

static const struct nv_choice double_relations[] = {
    {0, 0, ".MIN"},
    {1, 1, ".LT"},
    {2, 2, ".EQ"},
    {3, 3, ".LE"},
    {4, 4, ".GT"},
    {5, 5, ".NE"},
    {6, 6, ".GE"},
    {7, 7, ".NUM"},
    {8, 8, ".NAN"},
    {9, 9, ".LTU"},
    {10, 10, ".EQU"},
    {11, 11, ".LEU"},
    {12, 12, ".GTU"},
    {13, 13, ".NEU"},
    {14, 14, ".GEU"},
    {15, 15, ".MAX"},
    {0},
};

static const struct nv_choice integer_relations[] = {
    {0, 0, ".F"},  {1, 1, ".LT"}, {2, 2, ".EQ"}, {3, 3, ".LE"}, {4, 4, ".GT"},
    {5, 5, ".NE"}, {6, 6, ".GE"}, {7, 7, ".T"},  {0},
};

static const struct nv_choice combinations[] = {
    {NV_COMBINE_AND, 0, ".AND"},
    {NV_COMBINE_OR, 1, ".OR"},
    {NV_COMBINE_XOR, 2, ".XOR"},
    {0},
};

static const struct nv_choice scales[] = {
    {NV_SCALE_NONE, 4, ""},     {NV_SCALE_MUL_2, 5, ".M2"},
    {NV_SCALE_MUL_4, 6, ".M4"}, {NV_SCALE_MUL_8, 7, ".M8"},
    {NV_SCALE_DIV_2, 3, ".D2"}, {NV_SCALE_DIV_4, 2, ".D4"},
    {NV_SCALE_DIV_8, 1, ".D8"}, {0},
};

static const struct nv_choice mufu_functions[] = {
    {NV_MUFU_COS, 0, ".COS"},
    {NV_MUFU_SIN, 1, ".SIN"},
    {NV_MUFU_EX2, 2, ".EX2"},
    {NV_MUFU_LG2, 3, ".LG2"},
    {NV_MUFU_RCP, 4, ".RCP"},
    {NV_MUFU_RSQ, 5, ".RSQ"},
    {NV_MUFU_RCP64H, 6, ".RCP64H"},
    {NV_MUFU_RSQ64H, 7, ".RSQ64H"},
    {NV_MUFU_SQRT, 8, ".SQRT"},
    {NV_MUFU_TANH, 9, ".TANH"},
    {0},
};

static const struct nv_choice mufu_types[] = {
    {NV_TYPE_F32, 0, ""},
    {NV_TYPE_F16, 1, ".F16"},
    {0},
};

static const struct nv_choice signs[] = {
    {NV_TYPE_U32, 0, ".U32"},
    {NV_TYPE_S32, 1, ""},
    {0},
};

static const struct nv_choice named_signs[] = {
    {NV_TYPE_U32, 0, ".U32"},
    {NV_TYPE_S32, 1, ".S32"},
    {0},
};

static const struct nv_choice redux_signs[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_S32, 1, ".S32"},
    {0},
};

static const struct nv_choice dot_types[] = {
    {NV_TYPE_U8, 0, ".4A.U8"},
    {NV_TYPE_S8, 1, ".4A.S8"},
    {0},
};

static const struct nv_choice dot_half_types[] = {
    {NV_TYPE_U16, 0, ".U16"},
    {NV_TYPE_S16, 1, ".S16"},
    {0},
};

static const struct nv_choice byte_types[] = {
    {NV_TYPE_U8, 0, ".U8"},
    {NV_TYPE_S8, 1, ".S8"},
    {0},
};

static const struct nv_choice shift_types[] = {
    {NV_TYPE_S64, 0, ".S64"},
    {NV_TYPE_U64, 1, ".U64"},
    {NV_TYPE_S32, 2, ".S32"},
    {NV_TYPE_U32, 3, ".U32"},
    {0},
};

static const struct nv_choice permutes[] = {
    {NV_PERMUTE_INDEX, 0, ""},     {NV_PERMUTE_F4E, 1, ".F4E"},
    {NV_PERMUTE_B4E, 2, ".B4E"},   {NV_PERMUTE_RC8, 3, ".RC8"},
    {NV_PERMUTE_ECL, 4, ".ECL"},   {NV_PERMUTE_ECR, 5, ".ECR"},
    {NV_PERMUTE_RC16, 6, ".RC16"}, {0},
};

static const struct nv_choice bytes[] = {
    {0, 0, ""}, {1, 1, ".B1"}, {2, 2, ".B2"}, {3, 3, ".B3"}, {0},
};

static const struct nv_choice named_floats[] = {
    {NV_TYPE_F16, 1, ".F16"},
    {NV_TYPE_F32, 2, ".F32"},
    {NV_TYPE_F64, 3, ".F64"},
    {0},
};

static const struct nv_choice floats[] = {
    {NV_TYPE_F16, 1, ".F16"},
    {NV_TYPE_F32, 2, ""},
    {NV_TYPE_F64, 3, ".F64"},
    {0},
};

static const struct nv_choice equal_floats[] = {
    {NV_PAIR(NV_TYPE_F16, NV_TYPE_F16), 5, ".F16"},
    {NV_PAIR(NV_TYPE_F32, NV_TYPE_F32), 10, ""},
    {NV_PAIR(NV_TYPE_F64, NV_TYPE_F64), 15, ".F64"},
    {0},
};

static const struct nv_choice only_f32[] = {
    {NV_TYPE_F32, 2, ".F32"},
    {0},
};

static const struct nv_choice integers[] = {
    {NV_TYPE_U8, 0, ".U8"},   {NV_TYPE_U16, 1, ".U16"}, {NV_TYPE_U32, 2, ".U32"},
    {NV_TYPE_U64, 3, ".U64"}, {NV_TYPE_S8, 4, ".S8"},   {NV_TYPE_S16, 5, ".S16"},
    {NV_TYPE_S32, 6, ""},     {NV_TYPE_S64, 7, ".S64"}, {0},
};

static const struct nv_choice clock_types[] = {
    {NV_TYPE_U32, 0, ".32"},
    {NV_TYPE_U64, 1, ""},
    {0},
};

static const struct nv_choice match_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_U64, 1, ".U64"},
    {0},
};

static const struct nv_choice shuffles[] = {
    {NV_SHUFFLE_IDX, 0, ".IDX"},
    {NV_SHUFFLE_UP, 1, ".UP"},
    {NV_SHUFFLE_DOWN, 2, ".DOWN"},
    {NV_SHUFFLE_BFLY, 3, ".BFLY"},
    {0},
};

static const struct nv_choice votes[] = {
    {NV_VOTE_ALL, 0, ".ALL"},
    {NV_VOTE_ANY, 1, ".ANY"},
    {NV_VOTE_EQ, 2, ".EQ"},
    {0},
};

static const struct nv_choice match_all[] = {
    {NV_VOTE_ALL, 0, ".ALL"},
    {0},
};

static const struct nv_choice match_any[] = {
    {NV_VOTE_ANY, 1, ".ANY"},
    {0},
};

static const struct nv_choice reductions[] = {
    {NV_ATOMIC_AND, 0, ""},
    {NV_ATOMIC_OR, 1, ".OR"},
    {NV_ATOMIC_XOR, 2, ".XOR"},
    {NV_ATOMIC_ADD, 3, ".SUM"},
    {NV_ATOMIC_MIN, 4, ".MIN"},
    {NV_ATOMIC_MAX, 5, ".MAX"},
    {0},
};

static const struct nv_choice constant_types[] = {
    {NV_TYPE_U8, 0, ".U8"},
    {NV_TYPE_S8, 1, ".S8"},
    {NV_TYPE_U16, 2, ".U16"},
    {NV_TYPE_S16, 3, ".S16"},
    {NV_TYPE_U32, 4, ""},
    {NV_TYPE_U64, 5, ".64"},
    {0},
};

static const struct nv_choice memory_types[] = {
    {NV_TYPE_U8, 0, ".U8"},    {NV_TYPE_S8, 1, ".S8"},
    {NV_TYPE_U16, 2, ".U16"},  {NV_TYPE_S16, 3, ".S16"},
    {NV_TYPE_U32, 4, ""},      {NV_TYPE_U64, 5, ".64"},
    {NV_TYPE_B128, 6, ".128"}, {0},
};

static const struct nv_choice atomics[] = {
    {NV_ATOMIC_ADD, 0, ".ADD"},   {NV_ATOMIC_MIN, 1, ".MIN"},
    {NV_ATOMIC_MAX, 2, ".MAX"},   {NV_ATOMIC_INC, 3, ".INC"},
    {NV_ATOMIC_DEC, 4, ".DEC"},   {NV_ATOMIC_AND, 5, ".AND"},
    {NV_ATOMIC_OR, 6, ".OR"},     {NV_ATOMIC_XOR, 7, ".XOR"},
    {NV_ATOMIC_EXCH, 8, ".EXCH"}, {0},
};

static const struct nv_choice only_add[] = {
    {NV_ATOMIC_ADD, 0, ".ADD"},
    {0},
};

static const struct nv_choice shared_atomic_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_S32, 1, ".S32"},
    {NV_TYPE_U64, 2, ".64"},
    {0},
};

static const struct nv_choice atomic_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_S32, 1, ".S32"},
    {NV_TYPE_U64, 2, ".64"},
    {NV_TYPE_F32, 3, ".F32.FTZ.RN"},
    {NV_TYPE_F16X2, 4, ".F16x2.RN"},
    {NV_TYPE_S64, 5, ".S64"},
    {NV_TYPE_F64, 6, ".F64.RN"},
    {0},
};

static const struct nv_choice sm90_integer_atomic_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_S32, 1, ".S32"},
    {NV_TYPE_U64, 2, ".64"},
    {NV_TYPE_S64, 3, ".S64"},
    {0},
};

static const struct nv_choice sm90_float_atomic_types[] = {
    {NV_TYPE_F16X2, 0, ".F16x2.RN"},
    {NV_TYPE_F32, 9, ".F32.FTZ.RN"},
    {NV_TYPE_F64, 15, ".F64.RN"},
    {0},
};

static const struct nv_choice sm75_store_orders[] = {
    {NV_ORDER_WEAK, 1, ""},
    {NV_ORDER_STRONG, 2, ".STRONG"},
    {NV_ORDER_MMIO, 3, ".MMIO"},
    {0},
};

static const struct nv_choice sm75_atomic_orders[] = {
    {NV_ORDER_WEAK, 1, ""},
    {NV_ORDER_STRONG, 2, ".STRONG"},
    {0},
};

static const struct nv_choice sm75_load_orders[] = {
    {NV_ORDER_WEAK, 1, ""},
    {NV_ORDER_STRONG, 2, ".STRONG"},
    {NV_ORDER_MMIO, 3, ".MMIO"},
    {NV_ORDER_CONSTANT, 0, ".CONSTANT"},
    {0},
};

static const struct nv_choice scopes[] = {
    {NV_SCOPE_CTA, 0, ".CTA"},
    {NV_SCOPE_SM, 1, ".SM"},
    {NV_SCOPE_GPU, 2, ".GPU"},
    {NV_SCOPE_SYS, 3, ".SYS"},
    {0},
};

static const struct nv_choice store_orders[] = {
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_CTA), 0, ""},
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_SM), 0, ""},
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_GPU), 0, ""},
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_SYS), 0, ""},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_CTA), 5, ".STRONG.SM"},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_SM), 5, ".STRONG.SM"},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_GPU), 7, ".STRONG.GPU"},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_SYS), 10, ".STRONG.SYS"},
    {NV_PAIR(NV_ORDER_MMIO, NV_SCOPE_GPU), 8, ".MMIO.GPU"},
    {NV_PAIR(NV_ORDER_MMIO, NV_SCOPE_SYS), 12, ".MMIO.SYS"},
    {0},
};

static const struct nv_choice load_orders[] = {
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_CTA), 0, ""},
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_SM), 0, ""},
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_GPU), 0, ""},
    {NV_PAIR(NV_ORDER_WEAK, NV_SCOPE_SYS), 0, ""},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_CTA), 5, ".STRONG.SM"},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_SM), 5, ".STRONG.SM"},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_GPU), 7, ".STRONG.GPU"},
    {NV_PAIR(NV_ORDER_STRONG, NV_SCOPE_SYS), 10, ".STRONG.SYS"},
    {NV_PAIR(NV_ORDER_MMIO, NV_SCOPE_GPU), 8, ".MMIO.GPU"},
    {NV_PAIR(NV_ORDER_MMIO, NV_SCOPE_SYS), 12, ".MMIO.SYS"},
    {NV_PAIR(NV_ORDER_CONSTANT, NV_SCOPE_CTA), 4, ".CONSTANT"},
    {NV_PAIR(NV_ORDER_CONSTANT, NV_SCOPE_SM), 4, ".CONSTANT"},
    {NV_PAIR(NV_ORDER_CONSTANT, NV_SCOPE_GPU), 4, ".CONSTANT"},
    {NV_PAIR(NV_ORDER_CONSTANT, NV_SCOPE_SYS), 4, ".CONSTANT"},
    {0},
};

static const struct nv_choice evictions[] = {
    {NV_EVICT_NORMAL, 1, ""},
    {NV_EVICT_FIRST, 0, ".EF"},
    {NV_EVICT_LAST, 2, ".EL"},
    {NV_EVICT_LAST_USE, 3, ".LU"},
    {NV_EVICT_UNCHANGED, 4, ".EU"},
    {NV_EVICT_NO_ALLOCATE, 5, ".NA"},
    {0},
};

static const struct nv_choice strides[] = {
    {0, 0, ""}, {2, 1, ""}, {3, 2, ""}, {4, 3, ""}, {0},
};

static const struct nv_choice cache_controls[] = {
    {NV_CCTL_IVALL, 4, ".IVALL"},
    {NV_CCTL_IVALLP, 6, ".IVALLP"},
    {NV_CCTL_WBALL, 7, ".WBALL"},
    {NV_CCTL_WBALLP, 8, ".WBALLP"},
    {0},
};

static const struct nv_choice branches[] = {
    {NV_BRANCH_PLAIN, 0, ""},
    {NV_BRANCH_UNIFORM, 1, ".U"},
    {NV_BRANCH_DIVERGED, 2, ".DIV"},
    {NV_BRANCH_CONVERGED, 3, ".CONV"},
    {0},
};

static const struct nv_choice mask_branches[] = {
    {NV_BRANCH_DIVERGED, 2, ".DIV"},
    {NV_BRANCH_CONVERGED, 3, ".CONV"},
    {0},
};

static const struct nv_choice uniform_branches[] = {
    {NV_BRANCH_UNIFORM, 1, ".U"},
    {0},
};

#endif

/* The compiler's whole interface: SPIR-V in, machine code out.
 *
 * A compile shares nothing with any other, so threads may compile at once. The same input always
 * gives the same code. Bad input, and running out of memory, are errors that are returned. */
#ifndef COMPILER_COMPILER_H
#define COMPILER_COMPILER_H

#include "util/macros.h"

enum compiler_isa {
    COMPILER_ISA_GFX10_3,
    COMPILER_ISA_SM75,
    COMPILER_ISA_SM86,
    COMPILER_ISA_SM89,
    COMPILER_ISA_SM90,
};

/* A dispatch has at most this many workgroups in its second and third dimensions. */
#define COMPILER_MAX_GROUP_COUNT_YZ 65535

enum compiler_stage {
    COMPILER_STAGE_COMPUTE,
};

/* Where a shader finds its resources.
 *
 * The root is a block of bytes that the driver keeps for each dispatch or draw: push constants,
 * the addresses of descriptor sets, dynamic descriptors, and a few values of its own. The driver
 * lays it out. How it reaches the shader is the back end's choice (see the infos below).
 *
 * A buffer's descriptor is four words: the address's low word, the rest of it (on AMD, only the
 * next 16 bits), the size in bytes, and a word that the vendor defines. The size is a multiple
 * of 4. The address is one of 4 on AMD, and of 16 on NVIDIA, where an access that starts inside the
 * buffer may reach up to the next multiple of 16, which must be the buffer's memory too. */

#define COMPILER_MAX_ROOT_B 2048
#define COMPILER_BUFFER_DESCRIPTOR_B 16
#define COMPILER_SET_ALIGNMENT_B 16 /* divides the address of every set */

enum compiler_binding_kind {
    COMPILER_BINDING_NONE,
    COMPILER_BINDING_IN_SET,  /* descriptors in the set's memory */
    COMPILER_BINDING_IN_ROOT, /* descriptors in the root */
    COMPILER_BINDING_INLINE,  /* the data of a uniform block, in the set's memory */
};

struct compiler_binding {
    uint32_t kind;     /* enum compiler_binding_kind */
    uint32_t count;    /* array elements; for inline data, bytes */
    uint32_t offset_B; /* in the set or in the root */
    uint32_t stride_B;
};

struct compiler_set {
    const struct compiler_binding *bindings; /* indexed by binding number */
    uint32_t binding_count;
    uint32_t address_offset_B; /* where the root holds the low word of the set's address */
};

struct compiler_layout {
    const struct compiler_set *sets;
    uint32_t set_count;

    /* The high word of the address of every descriptor set, and of a root in memory. */
    uint32_t address_high;

    /* Push constants start the root. */
    uint32_t push_constants_B;
    uint32_t group_count_offset_B; /* three words: the number of workgroups in the dispatch */
    uint32_t group_base_offset_B;  /* three words: the id of its first workgroup */
    uint32_t root_B;
};

struct compiler_specialisation {
    uint32_t id;
    uint64_t value; /* zero-extended */
};

/* The switches of SCORIA_DEBUG that concern the compiler. */
enum compiler_debug {
    COMPILER_DUMP_IR = 1 << 0,      /* the IR after each pass, to standard error */
    COMPILER_DUMP_MACHINE = 1 << 1, /* the machine IR after each pass */
    COMPILER_DUMP_ASSEMBLY = 1 << 2,
    COMPILER_VALIDATE = 1 << 3,      /* check the IR after each pass, and the register allocation */
    COMPILER_FEW_REGISTERS = 1 << 4, /* a small register budget, to force spills */

    /* These switch off a named pass, leaving only what a correct result needs. */
    COMPILER_NO_ACCESS = 1 << 5,
    COMPILER_NO_SCRATCH = 1 << 6,
    COMPILER_NO_SCRATCH_TO_VAR = 1 << 7,
    COMPILER_NO_GLOBAL_ACCESS = 1 << 8,
    COMPILER_NO_PREPROCESS = 1 << 9,
    COMPILER_NO_POSTPROCESS = 1 << 10,
    COMPILER_NO_SCHEDULE = 1 << 11,
};

/* Reads SCORIA_DEBUG, as a set of enum compiler_debug. */
uint32_t compiler_debug_from_environment(void);

struct compiler_input {
    enum compiler_isa isa;
    enum compiler_stage stage;

    const uint32_t *spirv;
    size_t spirv_words;
    const char *entry_point;
    const struct compiler_specialisation *specialisations;
    uint32_t specialisation_count;

    const struct compiler_layout *layout;

    /* The size that the shader must see. Unless it is required, the compiler may run a shader that
     * cannot tell the difference at another size. */
    uint32_t subgroup_size;
    bool subgroup_size_required;

    /* The board's SMs, and the subgroups that one can hold, for a shader that asks. */
    uint32_t core_count;
    uint32_t core_slot_count;

    bool robust_buffer_access;
    bool has_group_base; /* otherwise the base is taken to be zero */
    uint32_t debug;      /* enum compiler_debug */
};

#define COMPILER_AMD_MAX_USER_SGPRS 16
#define COMPILER_AMD_ROOT_ADDRESS UINT16_MAX

/* What the driver must set up to launch code on AMD. */
struct compiler_amd_info {
    /* User SGPR i holds the word of the root with this index, or, for COMPILER_AMD_ROOT_ADDRESS,
     * the low word of the address of a copy of the root in memory, of which the code reads the
     * first root_read_B bytes. If the code reads a group count, three SGPRs in a row hold all
     * three, so that an indirect dispatch can load them. */
    uint16_t user_sgprs[COMPILER_AMD_MAX_USER_SGPRS];
    uint32_t user_sgpr_count;
    uint32_t root_read_B;

    /* If the code uses scratch, user SGPRs 0 and 1 instead hold the address of the scratch ring,
     * from which it sets FLAT_SCRATCH; their entries above mean nothing. */

    uint32_t vgprs;
    uint32_t sgprs;
    uint32_t shared_vgprs;   /* wave64 only; a multiple of 8 */
    uint32_t float_mode;     /* COMPUTE_PGM_RSRC1.FLOAT_MODE */
    uint32_t local_id_count; /* how many VGPRs hold the thread id: 1 to 3 */
    bool uses_workgroup_id[3];
    bool uses_workgroup_info; /* COMPUTE_PGM_RSRC2.TG_SIZE_EN */
    bool wgp_mode;
};

/* On NVIDIA the code reads the root as this constant bank. */
#define COMPILER_NV_ROOT_BANK 0

/* What the driver must set up to launch code on NVIDIA. `scratch_B` is the local memory of a
 * thread, of which the code uses the low part, and `shared_B` includes what the chip reserves. */
struct compiler_nv_info {
    uint32_t sm;          /* the chip's: 75, 86, 89 or 90 */
    uint32_t gprs;        /* with the two that the hardware keeps for itself */
    uint32_t barriers;    /* 1 if the code has a workgroup barrier */
    uint32_t root_read_B; /* how much of the root it reads, from the start */

    /* If this is not zero, the code reads its constant data as COMPILER_NV_DATA_BANK. The data
     * starts at a multiple of 256 bytes from the start of the code. */
    uint32_t data_bank_B;
    uint32_t data_offset_B;
};

#define COMPILER_NV_DATA_BANK 1

/* Plain data, which a cache may store as bytes. */
struct compiler_info {
    uint32_t workgroup_size[3];
    uint32_t subgroup_size;
    uint32_t shared_B;
    uint32_t scratch_B; /* for each lane */

    uint32_t instructions_B; /* the code starts with the instructions; padding and data follow */
    uint32_t instruction_count;
    uint32_t spilled_scalars;
    uint32_t spilled_vectors;
    uint32_t subgroups_per_core; /* how many fit on one SIMD or SM */

    union {
        struct compiler_amd_info amd;
        struct compiler_nv_info nv;
    };
};

struct compiler_output {
    struct compiler_info info;
    void *code; /* runs from any 256-byte boundary; the caller frees it with free */
    size_t code_B;
    char error[256]; /* one line */
};

enum compiler_result {
    COMPILER_SUCCESS,
    COMPILER_INVALID, /* malformed, unsupported or past a limit */
    COMPILER_NO_MEMORY,
};

enum compiler_result compiler_compile(const struct compiler_input *input,
                                      struct compiler_output *output);

/* The instructions as text, each on a line as "<assembly> ; <words in hex>". The caller frees it
 * with free. NULL if there is no memory. */
char *compiler_disassemble(enum compiler_isa isa, const struct compiler_info *info,
                           const void *code);

#endif

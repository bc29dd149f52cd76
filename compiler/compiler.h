/* The compiler's whole interface: SPIR-V in, machine code out.
 *
 * A compile shares nothing with any other, so threads may compile at once. The same input always
 * gives the same code. Bad input, and running out of memory, are errors that are returned. */
#ifndef COMPILER_COMPILER_H
#define COMPILER_COMPILER_H

#include "compiler/amd_info.h"
#include "compiler/graphics.h"
#include "compiler/nv_info.h"

enum compiler_isa {
    COMPILER_ISA_GFX10_3,
    COMPILER_ISA_SM75,
    COMPILER_ISA_SM86,
    COMPILER_ISA_SM89,
    COMPILER_ISA_SM90,
};

#define COMPILER_MAX_WORKGROUP_LANES 1024

/* A dispatch has at most this many workgroups in its second and third dimensions. */
#define COMPILER_MAX_GROUP_COUNT_YZ 65535

enum compiler_stage {
    COMPILER_STAGE_COMPUTE,
    COMPILER_STAGE_VERTEX,
    COMPILER_STAGE_TESS_CONTROL,
    COMPILER_STAGE_TESS_EVALUATION,
    COMPILER_STAGE_GEOMETRY,
    COMPILER_STAGE_FRAGMENT,
    COMPILER_STAGE_COUNT,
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
 * buffer may reach up to the next multiple of 16, which must be the buffer's memory too.
 *
 * The descriptors of images, samplers and texel buffers are in sets. On AMD they are the
 * hardware's, of 32, 16 and 16 bytes, each aligned to 16. On NVIDIA they are of 8, 4 and 8 bytes,
 * aligned to their size: the first word is the index of the header in its pool (for a sampler,
 * shifted to its place in a handle), and the vendor defines the second. An image with its sampler
 * takes 16 aligned bytes, whose last word is the handle of the two. A storage image that is a
 * cube has the descriptor of a 2D array. A null descriptor is all zeros. */

#define COMPILER_MAX_ROOT_B 2048
#define COMPILER_BUFFER_DESCRIPTOR_B 16

/* Two bits of a buffer descriptor's last word, from this one on, say by how many bytes the size was
 * rounded up. On AMD they are INDEX_STRIDE, which only a swizzled buffer reads. */
#define COMPILER_BUFFER_PADDING_SHIFT 21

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
    uint32_t sampler_offset_B; /* within an element that has both an image and a sampler; else 0 */
};

struct compiler_set {
    const struct compiler_binding *bindings; /* indexed by binding number */
    uint32_t binding_count;
    uint32_t address_offset_B; /* where the root holds the low word of the set's address */

    /* NVIDIA: the bytes that every set of this layout has, if the driver binds sets as banks. */
    uint32_t bank_B;
};

enum compiler_draw_word {
    COMPILER_DRAW_BASE_VERTEX, /* the vertex offset of an indexed draw, else the first vertex */
    COMPILER_DRAW_BASE_INSTANCE,
    COMPILER_DRAW_INDEX,
    COMPILER_DRAW_VIEW_INDEX,
    COMPILER_DRAW_WORDS,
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
    uint32_t draw_offset_B;        /* the words of enum compiler_draw_word */
    uint32_t vendor_offset_B;      /* a part that the vendor's driver and back end agree on */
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

    COMPILER_OFFER_BINARY = 1 << 12, /* the driver gives out machine code, beside the assembly */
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

    /* The most scratch memory that the GPU can give each subgroup; 0 sets no limit. */
    uint32_t max_subgroup_scratch_B;

    bool robust_buffer_access;
    bool robust_buffer_access2; /* with the one above: bounds are exact, to the word */
    bool robust_image_access;
    bool null_descriptors;
    bool helpers_skip_loads; /* NVIDIA: the hardware ignores the global loads of helper lanes */
    bool has_group_base;     /* otherwise the base is taken to be zero */
    uint32_t debug;          /* enum compiler_debug */

    /* Optional: memory that the compile uses up before it calls malloc. For a pipeline of several
     * stages, that of the first. Its contents do not matter. */
    void *workspace;
    size_t workspace_B;
};

/* Plain data, which a cache may store as bytes. */
struct compiler_info {
    uint32_t stages; /* 1 << enum compiler_stage for each stage that the program runs */
    uint32_t workgroup_size[3];
    uint32_t subgroup_size;
    uint32_t shared_B;
    uint32_t scratch_B; /* for each lane */

    uint32_t instructions_B; /* the code starts with the instructions; padding and data follow */
    uint32_t instruction_count;
    uint32_t spilled_scalars;
    uint32_t spilled_vectors;
    uint32_t subgroups_per_core; /* how many fit on one SIMD or SM */

    uint32_t lines_offset_B; /* in the code, of the table that compiler_find_line reads */
    uint32_t line_count;

    union {
        struct compiler_amd_info amd;
        struct compiler_nv_info nv;
    };
};

struct compiler_output {
    struct compiler_info info;
    void *code; /* runs from any 256-byte boundary; the caller frees it with free */
    size_t code_B;
    size_t memory_B; /* the most that the compile, of all stages, held at once */
    char error[256]; /* one line */
};

enum compiler_result {
    COMPILER_SUCCESS,
    COMPILER_INVALID,          /* malformed, unsupported or past a limit */
    COMPILER_TOO_MUCH_SCRATCH, /* for `max_subgroup_scratch_B` */
    COMPILER_NO_MEMORY,
};

enum compiler_result compiler_compile(const struct compiler_input *input,
                                      struct compiler_output *output);

struct compiler_graphics_output {
    struct compiler_graphics_info info;

    /* One program for each hardware stage. One that runs several stages is at the index of the last
     * of them. The others have no code, and the error is that of the whole. */
    struct compiler_output programs[COMPILER_STAGE_COUNT];
    char error[256];
};

/* Compiles and links the stages of a graphics pipeline, which come in the order in which they run.
 * They differ only in their stage, module, entry point, specialisations and subgroup size. There
 * may be no fragment stage; then there is a fragment program only if the hardware needs one. */
enum compiler_result compiler_compile_graphics(const struct compiler_input *stages,
                                               uint32_t stage_count,
                                               const struct compiler_graphics_state *state,
                                               struct compiler_graphics_output *output);

/* Whether programs that come from storage could be a compile's, as far as making a pipeline of them
 * and describing it relies on: their offsets lie in the code, and their counts and enumerations in
 * range. Those without code are passed over. `graphics` is NULL for compute. The code itself can
 * only be trusted. */
bool compiler_is_plausible(enum compiler_isa isa, const struct compiler_output *programs,
                           uint32_t count, const struct compiler_graphics_info *graphics);

/* The place in the source of the instruction at an offset in the code. False if the module has no
 * OpLine for it. The name lies in the code. */
bool compiler_find_line(const struct compiler_info *info, const void *code, uint32_t offset_B,
                        const char **file, uint32_t *line);

/* The instructions as text, each on a line as "<assembly> ; <words in hex>". The caller frees it
 * with free. NULL if there is no memory. */
char *compiler_disassemble(enum compiler_isa isa, const struct compiler_info *info,
                           const void *code);

#endif

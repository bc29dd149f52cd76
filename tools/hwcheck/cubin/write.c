/* Writes a cubin with the sections of ptxas's, in their order. It has no call frame information,
 * and does not list its cross-lane instructions. */
#include "hw/nv/isa/isa.h"
#include "tools/hwcheck/cubin/cubin.h"
#include "util/arena.h"

#include <elf.h>

enum {
    ELFOSABI_CUDA = 0x41,
    CUDA_ABI_VERSION = 8,
    EF_CUDA_COMMON = 0x06000004, /* what the flags have besides the SM, on all four */

    SHT_CUDA_INFO = SHT_LOPROC,
    SHT_CUDA_CALLGRAPH = SHT_LOPROC + 0x01,
    SHT_CUDA_RELOCINFO = SHT_LOPROC + 0x0b,
    SHT_CUDA_COMPAT_INFO = SHT_LOPROC + 0x86,
    SHF_NOTE_NV_CUINFO = 0x1000000,
    SHF_NOTE_NV_TKINFO = 0x2000000,
    SHI_REGISTERS_SHIFT = 24,
    STO_CUDA_ENTRY = 0x10,
    STO_CUDA_RESERVED_SHARED = 0xa0,

    NT_NV_CUINFO = 1000,
    NT_NV_TKINFO = 2000,
    NOTE_VERSION = 2,

    KPARAM_ANY_BANK = 0x1f << 12,
    KPARAM_SIZE_SHIFT = 18,
    SM75_SW_WAR = 0x1,
    SM90_SW_WAR = 0x8,
    SM90_MERCURY_ISA_VERSION = 0x0101,
};

enum part {
    NO_PART,
    SECTION_NAMES,
    SYMBOL_NAMES,
    SYMBOLS,
    DEBUG_FRAME,
    TOOL_NOTE,
    CUDA_NOTE,
    INFO,
    COMPATIBILITY,
    KERNEL_INFO,
    CALL_GRAPH,
    RELOCATION_ACTIONS,
    DATA,
    PARAMETERS,
    TEXT,
    SHARED,
    RESERVED_SHARED,
    PART_COUNT,
};

static const struct {
    const char *name;
    uint32_t type;
    uint32_t flags;
    uint32_t align_B;
    enum part link;
    enum part info;
    uint32_t entry_B;
} parts[PART_COUNT] = {
    [NO_PART] = {.name = ""},
    [SECTION_NAMES] = {".shstrtab", SHT_STRTAB, .align_B = 1},
    [SYMBOL_NAMES] = {".strtab", SHT_STRTAB, .align_B = 1},
    [SYMBOLS] = {".symtab", SHT_SYMTAB, 0, 8, SYMBOL_NAMES, .entry_B = sizeof(Elf64_Sym)},
    [DEBUG_FRAME] = {".debug_frame", SHT_PROGBITS, .align_B = 1},
    [TOOL_NOTE] = {".note.nv.tkinfo", SHT_NOTE, SHF_NOTE_NV_TKINFO, .align_B = 4},
    [CUDA_NOTE] = {".note.nv.cuinfo", SHT_NOTE, SHF_NOTE_NV_CUINFO, 4, TOOL_NOTE,
                   .info = COMPATIBILITY},
    [INFO] = {".nv.info", SHT_CUDA_INFO, 0, 4, .link = SYMBOLS},
    [COMPATIBILITY] = {".nv.compat", SHT_CUDA_COMPAT_INFO, .align_B = 4},
    [KERNEL_INFO] = {".nv.info." CUBIN_KERNEL, SHT_CUDA_INFO, 0, 4, SYMBOLS, .info = TEXT},
    [CALL_GRAPH] = {".nv.callgraph", SHT_CUDA_CALLGRAPH, 0, 4, SYMBOLS, .entry_B = 8},
    [RELOCATION_ACTIONS] = {".nv.rel.action", SHT_CUDA_RELOCINFO, 0, 8, .entry_B = 8},
    [DATA] = {".nv.constant3", SHT_PROGBITS, SHF_ALLOC, .align_B = 4},
    [PARAMETERS] = {".nv.constant0." CUBIN_KERNEL, SHT_PROGBITS, SHF_ALLOC, 4, .info = TEXT},
    [TEXT] = {".text." CUBIN_KERNEL, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 128, .link = SYMBOLS},
    [SHARED] = {".nv.shared." CUBIN_KERNEL, SHT_NOBITS, SHF_ALLOC | SHF_WRITE, 16, .info = TEXT},
    [RESERVED_SHARED] = {".nv.shared.reserved.0", SHT_NOBITS, SHF_ALLOC | SHF_WRITE, .align_B = 1},
};

/* Each file of ptxas has these bytes, whatever its code. */
static const int32_t empty_call_graph[] = {0, -1, 0, -2, 0, -3, 0, -4};
static const uint8_t relocation_actions[] = {0x73, 0, 0, 0,    0,    0, 0,    0,
                                             0,    0, 0, 0x11, 0x25, 0, 0x05, 0x36};
static const uint8_t sm90_compatibility[] = {
    EIFMT_BVAL, 0x09, 0, 0,                         /* CUDA_ACCELERATOR_TARGET */
    EIFMT_BVAL, 0x02, 1, 0,                         /* ISA_CLASS */
    EIFMT_BVAL, 0x05, 5, 0,                         /* INST_TCGEN05_MMA */
    EIFMT_HVAL, 0x07, 1, 1,                         /* MERCURY_ISA_MAJOR_MINOR_VERSION */
    EIFMT_BVAL, 0x03, 0, 0,                         /* INST_TENSORMAP_V1 */
    EIFMT_BVAL, 0x06, 1, 0,                         /* ENABLE_OPPORTUNISTIC_FINALIZATION */
    EIFMT_SVAL, 0x0b, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, /* CAN_FASTPATH_FINALIZE */
};

struct writer {
    struct arena *arena;
    const struct cubin_kernel *kernel;
    bool is_hopper;

    /* NO_PART collects the file itself. */
    ARRAY(uint8_t) bytes[PART_COUNT];
    uint16_t indices[PART_COUNT]; /* of its section, or 0 if the file lacks the part */
    uint16_t section_count;
    Elf64_Shdr sections[PART_COUNT];

    uint32_t parameters_symbol;
    uint32_t kernel_symbol;
};

/* Appends the bytes, or zeros for NULL, and returns their offset. */
static uint32_t put(struct writer *w, enum part part, const void *bytes, size_t size_B)
{
    uint32_t offset_B = w->bytes[part].count;

    for (size_t i = 0; i < size_B; i++)
        *ARRAY_ADD(w->arena, &w->bytes[part]) = bytes ? ((const uint8_t *)bytes)[i] : 0;
    return offset_B;
}

static uint32_t put_name(struct writer *w, enum part part, const char *name)
{
    return put(w, part, name, strlen(name) + 1);
}

static void pad(struct writer *w, enum part part, uint32_t align_B)
{
    put(w, part, NULL, align_up(w->bytes[part].count, align_B) - w->bytes[part].count);
}

static void number_sections(struct writer *w)
{
    const bool is_absent[PART_COUNT] = {
        [COMPATIBILITY] = !w->is_hopper,   [RELOCATION_ACTIONS] = w->is_hopper,
        [DATA] = !w->kernel->data_B,       [SHARED] = !w->kernel->shared_B,
        [RESERVED_SHARED] = !w->is_hopper,
    };

    for (enum part part = NO_PART; part < PART_COUNT; part++) {
        if (!is_absent[part])
            w->indices[part] = w->section_count++;
    }
}

/* ---- Symbols and notes ---- */

static uint32_t put_symbol(struct writer *w, const char *name, enum part part, Elf64_Sym symbol)
{
    symbol.st_name = put_name(w, SYMBOL_NAMES, name);
    symbol.st_shndx = w->indices[part];
    return put(w, SYMBOLS, &symbol, sizeof(symbol)) / sizeof(symbol);
}

static uint32_t put_section_symbol(struct writer *w, enum part part)
{
    return put_symbol(w, parts[part].name, part,
                      (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION)});
}

static void put_symbols(struct writer *w)
{
    static const enum part named[] = {TOOL_NOTE, CUDA_NOTE,   TEXT,       SHARED,
                                      DATA,      DEBUG_FRAME, CALL_GRAPH, RELOCATION_ACTIONS};

    put_symbol(w, "", NO_PART, (Elf64_Sym){0});
    for (size_t i = 0; i < ARRAY_LENGTH(named); i++) {
        if (w->indices[named[i]])
            put_section_symbol(w, named[i]);
    }

    if (w->kernel->data_B)
        put_symbol(w, "tables", DATA,
                   (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_OBJECT),
                               .st_size = w->kernel->data_B});
    w->parameters_symbol = put_section_symbol(w, PARAMETERS);

    if (w->is_hopper) {
        put_symbol(w, ".nv.reservedSmem.offset0", NO_PART,
                   (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_WEAK, STT_OBJECT), .st_size = 4});
        put_symbol(w, "__nv_reservedSMEM_offset_0_alias", RESERVED_SHARED,
                   (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_WEAK, STT_NOTYPE),
                               .st_other = STO_CUDA_RESERVED_SHARED});
    }

    w->kernel_symbol = put_symbol(w, CUBIN_KERNEL, TEXT,
                                  (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                              .st_other = STO_CUDA_ENTRY,
                                              .st_size = w->kernel->code_B});
}

static void put_note(struct writer *w, enum part part, uint32_t type, const void *body,
                     uint32_t size_B)
{
    static const char owner[] = "NVIDIA Corp";

    put(w, part, &(Elf64_Nhdr){sizeof(owner), size_B, type}, sizeof(Elf64_Nhdr));
    put(w, part, owner, sizeof(owner));
    put(w, part, body, size_B);
}

static void put_notes(struct writer *w)
{
    /* Offsets into the text: the object's name, then the tool's, its version, its branch and its
     * options. All but the tool's name are empty. */
    static const struct {
        uint32_t version;
        uint32_t offsets[5];
        char text[8];
    } tool = {NOTE_VERSION, {0, 1}, "\0scoria"};
    const uint16_t cuda[] = {NOTE_VERSION, w->kernel->sm, CUDA_API_VERSION, 0};

    put_note(w, TOOL_NOTE, NT_NV_TKINFO, &tool, sizeof(tool));
    put_note(w, CUDA_NOTE, NT_NV_CUINFO, cuda, sizeof(cuda));
}

/* ---- Attributes ---- */

static void put_attribute(struct writer *w, enum part part, enum cubin_format format,
                          enum cubin_attribute name, uint16_t value)
{
    const uint16_t header[] = {format | name << 8, value};
    put(w, part, header, sizeof(header));
}

static void put_words(struct writer *w, enum part part, enum cubin_attribute name,
                      const uint32_t *words, size_t count)
{
    put_attribute(w, part, EIFMT_SVAL, name, count * sizeof(*words));
    put(w, part, words, count * sizeof(*words));
}

#define PUT_WORDS(w, part, name, ...)                         \
    put_words(w, part, name, (const uint32_t[]){__VA_ARGS__}, \
              ARRAY_LENGTH(((const uint32_t[]){__VA_ARGS__})))

static void put_exits(struct writer *w)
{
    ARRAY(uint32_t) exits = {0};

    for (uint32_t at_B = 0; at_B < w->kernel->code_B; at_B += NV_INSTR_SIZE_B) {
        const uint32_t *words = (const uint32_t *)w->kernel->code + at_B / 4;
        struct nv_instr instr;
        const char *reason;

        if (nv_decode(words, w->kernel->sm, &instr, &reason) && instr.op == NV_EXIT)
            *ARRAY_ADD(w->arena, &exits) = at_B;
    }
    put_words(w, KERNEL_INFO, EIATTR_EXIT_INSTR_OFFSETS, exits.at, exits.count);
}

static void put_attributes(struct writer *w)
{
    const struct cubin_kernel *k = w->kernel;

    PUT_WORDS(w, INFO, EIATTR_REGCOUNT, w->kernel_symbol, k->registers);
    PUT_WORDS(w, INFO, EIATTR_FRAME_SIZE, w->kernel_symbol, k->stack_B);
    PUT_WORDS(w, INFO, EIATTR_MIN_STACK_SIZE, w->kernel_symbol, k->stack_B);

    PUT_WORDS(w, KERNEL_INFO, EIATTR_CUDA_API_VERSION, CUDA_API_VERSION);
    PUT_WORDS(w, KERNEL_INFO, EIATTR_PARAM_CBANK, w->parameters_symbol,
              k->parameters_at_B | k->parameters_B << 16);
    put_attribute(w, KERNEL_INFO, EIFMT_HVAL, EIATTR_CBANK_PARAM_SIZE, k->parameters_B);
    PUT_WORDS(w, KERNEL_INFO, EIATTR_KPARAM_INFO, 0, 0,
              KPARAM_ANY_BANK | k->parameters_B << KPARAM_SIZE_SHIFT);
    put_attribute(w, KERNEL_INFO, EIFMT_HVAL, EIATTR_MAXREG_COUNT, NV_RZ);
    if (k->barriers)
        put_attribute(w, KERNEL_INFO, EIFMT_BVAL, EIATTR_NUM_BARRIERS, k->barriers);
    put_attribute(w, KERNEL_INFO, EIFMT_HVAL, EIATTR_MERCURY_ISA_VERSION,
                  w->is_hopper ? SM90_MERCURY_ISA_VERSION : 0);
    put_exits(w);
    put_words(w, KERNEL_INFO, EIATTR_REQNTID, k->block, ARRAY_LENGTH(k->block));

    if (k->sm == 75 || w->is_hopper)
        PUT_WORDS(w, KERNEL_INFO, EIATTR_SW_WAR, w->is_hopper ? SM90_SW_WAR : SM75_SW_WAR);
    if (k->sm == 86)
        put_attribute(w, KERNEL_INFO, EIFMT_NVAL, EIATTR_SW2861232_WAR, 0);
    if (w->is_hopper)
        put_attribute(w, KERNEL_INFO, EIFMT_HVAL, EIATTR_SPARSE_MMA_MASK, 0);
}

/* ---- The file ---- */

static Elf64_Shdr *section_of(struct writer *w, enum part part)
{
    return &w->sections[w->indices[part]];
}

static void put_sections(struct writer *w)
{
    for (enum part part = NO_PART; part < PART_COUNT; part++) {
        if (w->indices[part] || part == NO_PART)
            section_of(w, part)->sh_name = put_name(w, SECTION_NAMES, parts[part].name);
    }

    for (enum part part = SECTION_NAMES; part < PART_COUNT; part++) {
        Elf64_Shdr *section = section_of(w, part);
        if (!w->indices[part])
            continue;

        pad(w, NO_PART, parts[part].align_B);
        section->sh_type = parts[part].type;
        section->sh_offset = put(w, NO_PART, w->bytes[part].at, w->bytes[part].count);
        section->sh_size = part == SHARED ? w->kernel->shared_B : w->bytes[part].count;
        section->sh_link = w->indices[parts[part].link];
        section->sh_info = w->indices[parts[part].info];
        section->sh_flags = parts[part].flags | (section->sh_info ? SHF_INFO_LINK : 0);
        section->sh_addralign = parts[part].align_B;
        section->sh_entsize = parts[part].entry_B;
    }

    section_of(w, SYMBOLS)->sh_info = w->parameters_symbol + 1;
    section_of(w, TEXT)->sh_info = w->kernel_symbol;
    if (!w->is_hopper)
        section_of(w, TEXT)->sh_info |= w->kernel->registers << SHI_REGISTERS_SHIFT;
}

/* The segment from one section to the end of another. */
static Elf64_Phdr segment(struct writer *w, enum part first, enum part last, uint32_t flags)
{
    const Elf64_Shdr *end = section_of(w, last);
    uint64_t offset_B = section_of(w, first)->sh_offset;
    uint64_t size_B = end->sh_offset + end->sh_size - offset_B;

    return (Elf64_Phdr){
        .p_type = PT_LOAD,
        .p_flags = flags,
        .p_offset = offset_B,
        .p_filesz = end->sh_type == SHT_NOBITS ? 0 : size_B,
        .p_memsz = size_B,
        .p_align = 8,
    };
}

/* Returns how many. The first two are the table itself. */
static uint16_t put_segments(struct writer *w)
{
    Elf64_Phdr segments[PART_COUNT];
    enum part first_constants = w->indices[DATA] ? DATA : PARAMETERS;
    uint16_t count = 2;

    if (w->is_hopper) {
        if (w->indices[DATA])
            segments[count++] = segment(w, DATA, DATA, PF_R);
        segments[count++] = segment(w, PARAMETERS, PARAMETERS, PF_R);
    }
    segments[count++] = segment(w, w->is_hopper ? TEXT : first_constants, TEXT, PF_R | PF_X);

    enum part shared = w->indices[SHARED] ? SHARED : RESERVED_SHARED;
    if (w->indices[shared])
        segments[count++] = segment(w, shared, shared, PF_R | PF_W);

    for (unsigned i = 0; i < 2; i++) {
        segments[i] = (Elf64_Phdr){
            .p_type = i ? PT_LOAD : PT_PHDR,
            .p_flags = w->is_hopper ? PF_R : PF_R | PF_X,
            .p_offset = w->bytes[NO_PART].count,
            .p_filesz = count * sizeof(*segments),
            .p_memsz = count * sizeof(*segments),
            .p_align = 8,
        };
    }

    put(w, NO_PART, segments, count * sizeof(*segments));
    return count;
}

struct cubin cubin_write(struct arena *arena, const struct cubin_kernel *kernel)
{
    struct writer w = {.arena = arena, .kernel = kernel, .is_hopper = kernel->sm >= 90};

    number_sections(&w);
    put_symbols(&w);
    put_notes(&w);
    put_attributes(&w);
    put(&w, COMPATIBILITY, sm90_compatibility, sizeof(sm90_compatibility));
    put(&w, CALL_GRAPH, empty_call_graph, sizeof(empty_call_graph));
    put(&w, RELOCATION_ACTIONS, relocation_actions, sizeof(relocation_actions));
    put(&w, DATA, kernel->data, kernel->data_B);
    put(&w, PARAMETERS, NULL, kernel->parameters_at_B + kernel->parameters_B);
    put(&w, TEXT, kernel->code, kernel->code_B);

    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                    ELFOSABI_CUDA, CUDA_ABI_VERSION},
        .e_type = ET_EXEC,
        .e_machine = EM_CUDA,
        .e_version = EV_CURRENT,
        .e_flags = EF_CUDA_COMMON | kernel->sm << CUBIN_FLAGS_SM_SHIFT,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = w.section_count,
        .e_shstrndx = w.indices[SECTION_NAMES],
    };

    put(&w, NO_PART, NULL, sizeof(header));
    put_sections(&w);
    pad(&w, NO_PART, 8);
    header.e_shoff = put(&w, NO_PART, w.sections, w.section_count * sizeof(Elf64_Shdr));
    header.e_phoff = w.bytes[NO_PART].count;
    header.e_phnum = put_segments(&w);

    memcpy(w.bytes[NO_PART].at, &header, sizeof(header));
    return (struct cubin){w.bytes[NO_PART].at, w.bytes[NO_PART].count};
}

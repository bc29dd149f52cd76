/* Reads a kernel as CUDA has to: by the names of sections and by their attributes. */
#include "tools/hwcheck/cubin/cubin.h"

#include <elf.h>

/* The section's bytes, or NULL and a size of zero. */
static const void *find_section(const void *file, const char *name, uint32_t *size_B)
{
    const char *bytes = file;
    const Elf64_Ehdr *header = file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(bytes + header->e_shoff);
    const char *names = bytes + sections[header->e_shstrndx].sh_offset;

    for (unsigned i = 0; i < header->e_shnum; i++) {
        if (strcmp(names + sections[i].sh_name, name) == 0) {
            *size_B = sections[i].sh_size;
            return bytes + sections[i].sh_offset;
        }
    }

    *size_B = 0;
    return NULL;
}

static void read_attributes(const void *file, const char *section, struct cubin_kernel *kernel)
{
    uint32_t size_B;
    const uint32_t *words = find_section(file, section, &size_B);

    for (uint32_t at = 0; at < size_B / 4;) {
        enum cubin_format format = words[at] & UINT8_MAX;
        enum cubin_attribute name = words[at] >> 8 & UINT8_MAX;
        uint32_t value = words[at] >> 16;
        const uint32_t *body = &words[at + 1];

        if (name == EIATTR_REGCOUNT) {
            kernel->registers = body[1];
        } else if (name == EIATTR_MIN_STACK_SIZE) {
            kernel->stack_B = body[1];
        } else if (name == EIATTR_NUM_BARRIERS) {
            kernel->barriers = value;
        } else if (name == EIATTR_REQNTID) {
            memcpy(kernel->block, body, sizeof(kernel->block));
        } else if (name == EIATTR_PARAM_CBANK) {
            kernel->parameters_at_B = body[1] & UINT16_MAX;
            kernel->parameters_B = body[1] >> 16;
        }
        at += 1 + (format == EIFMT_SVAL ? value / 4 : 0);
    }
}

bool cubin_read(const void *file, struct cubin_kernel *kernel)
{
    const Elf64_Ehdr *header = file;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_machine != EM_CUDA)
        return false;

    *kernel = (struct cubin_kernel){.sm = header->e_flags >> CUBIN_FLAGS_SM_SHIFT & UINT8_MAX};
    kernel->code = find_section(file, ".text." CUBIN_KERNEL, &kernel->code_B);
    kernel->data = find_section(file, ".nv.constant3", &kernel->data_B);
    find_section(file, ".nv.shared." CUBIN_KERNEL, &kernel->shared_B);
    read_attributes(file, ".nv.info", kernel);
    read_attributes(file, ".nv.info." CUBIN_KERNEL, kernel);

    uint32_t bank_B;
    find_section(file, ".nv.constant0." CUBIN_KERNEL, &bank_B);
    return kernel->code && kernel->registers &&
           bank_B == kernel->parameters_at_B + kernel->parameters_B;
}

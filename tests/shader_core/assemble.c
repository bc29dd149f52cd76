#include "tests/shader_core/assemble.h"

#include "tests/harness/check.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_OBJECT_B = 1 << 20
};

static size_t copy_text_section(void *code, size_t capacity_B, const uint8_t *object)
{
    Elf64_Ehdr header;
    memcpy(&header, object, sizeof(header));

    for (unsigned i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, object + header.e_shoff + i * sizeof(section), sizeof(section));

        if (section.sh_flags & SHF_EXECINSTR) {
            CHECK(section.sh_size <= capacity_B);
            memcpy(code, object + section.sh_offset, section.sh_size);
            return section.sh_size;
        }
    }
    FAIL("llvm-mc wrote no code");
}

size_t assemble(const char *source, unsigned wave_size, void *code, size_t capacity_B)
{
    char path[] = "/tmp/scoria-shader-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    CHECK(file && fputs(source, file) >= 0 && fclose(file) == 0);

    char command[256];
    snprintf(command, sizeof(command),
             "llvm-mc-19 -arch=amdgcn -mcpu=gfx1030 -mattr=+wavefrontsize%u -filetype=obj %s",
             wave_size, path);
    FILE *output = popen(command, "r");
    CHECK(output);

    static uint8_t object[MAX_OBJECT_B];
    size_t object_B = fread(object, 1, sizeof(object), output);
    int status = pclose(output);
    unlink(path);

    CHECK_EQUAL(status, 0);
    CHECK(object_B < sizeof(object));
    return copy_text_section(code, capacity_B, object);
}

#include "tests/compiler/mach/listing.h"

#include "tests/harness/check.h"

#include <stdlib.h>

void check_listing(enum compiler_isa isa, struct compiler_output *output, const char *lines)
{
    char *text = compiler_disassemble(isa, &output->info, output->code);
    char *to = text;

    for (const char *from = text; *from; from++) {
        if (*from == ';') {
            while (to[-1] == ' ')
                to--;
            from += 1 + strcspn(from + 1, ";\n");
        }
        *to++ = *from;
    }
    *to = '\0';

    CHECK_CONTAINS(text, lines);
    free(text);
    free(output->code);
}

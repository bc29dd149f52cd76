/* The steps of the hardware check, in the order in which they run. */
#ifndef TOOLS_HWCHECK_LADDER_H
#define TOOLS_HWCHECK_LADDER_H

#include "util/macros.h"

struct step {
    const char *name; /* the program's first argument; NULL for each line of `PROGRAM --list` */
    const char *program;
    const char *needs; /* an earlier step that must have passed, or NULL */

    /* If set, the report calls the step PREFIXNAME, and `--results FILE` comes before the name, for
     * a file PREFIXNAME.txt beside the report. */
    const char *results_prefix;

    unsigned limit_s;
    bool takes_result; /* of the step that it needs */
    bool uses_vendor;  /* runs on the vendor's software, which no model has */
    bool uses_own_libraries;
    bool needs_graphics; /* which some boards lack. The other drawing steps need this one. */
};

extern const struct step ladder[];
extern const size_t ladder_length;

#endif

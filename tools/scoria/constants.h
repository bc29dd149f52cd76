/* The values that --constant ID=VALUE gives to specialisation constants. One that is wrong ends the
 * program. */
#ifndef TOOLS_SCORIA_CONSTANTS_H
#define TOOLS_SCORIA_CONSTANTS_H

#include "tools/scoria/module.h"

/* All zero is empty. The owner frees `given`. */
struct constants {
    struct given_constant *given;
    size_t count;
};

/* It keeps the text, whose value can be read only once a module gives its type. */
void constants_add(struct constants *constants, const char *text);

/* Each id must be in one of the modules. */
void constants_check_ids(const struct constants *constants, const struct module *modules,
                         size_t count);

/* The values for the ids that this module has. The last one for an id counts. */
VkSpecializationInfo *constants_for_module(const struct constants *constants,
                                           struct objects *objects, const struct module *module);

#endif

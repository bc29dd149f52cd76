/* What the driver writes to standard error during a compile: its dumps, and why a compile failed.
 */
#ifndef TOOLS_SCORIA_DUMPS_H
#define TOOLS_SCORIA_DUMPS_H

#include "util/macros.h"

#include <json-c/json.h>

/* Standard error goes to memory between these two. The caller frees the text. */
void dumps_begin(void);
char *dumps_end(void);

/* The driver's last message, or NULL. It changes the text. */
const char *dumps_find_error(char *text);

/* Prints each dump that follows a pass of that name, or all of them for "all". The name of every
 * pass becomes a key of `passes`. It changes the text. */
void dumps_print_after(char *text, const char *wanted, json_object *passes);

/* Ends the program with the names of the passes, if some have run and none is the wanted one. */
void dumps_check_pass(const char *wanted, json_object *passes);

#endif

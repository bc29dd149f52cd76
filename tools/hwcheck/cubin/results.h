/* Files of results, in the format of docs/hwcheck-nvidia.md. They list only the words that differ
 * from the evaluator's, with a digest of those, so they are small and still give every bit. */
#ifndef TOOLS_HWCHECK_CUBIN_RESULTS_H
#define TOOLS_HWCHECK_CUBIN_RESULTS_H

#include "tools/hwcheck/cubin/trial.h"

void write_results_header(FILE *file, const char *source, unsigned sm);
void write_result(FILE *file, const char *step, const struct trial *trial, const uint64_t *output);

/* Whether the model gives every result in the file. It prints the first that it does not. */
bool replay_results(const char *path);

#endif

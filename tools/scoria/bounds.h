/* Checks the numbers in a create info, and in all that it points to, against a table. */
#ifndef TOOLS_SCORIA_BOUNDS_H
#define TOOLS_SCORIA_BOUNDS_H

#include "tools/scoria/gpu.h"

/* The bound of a member, wherever it stands in a create info. */
struct bound {
    const char *structure; /* how the name starts, which covers both versions of a render pass */
    const char *member;
    uint64_t end; /* the first value that is too large */

    const char *enable;    /* the member is ignored unless this one is set */
    const char *extension; /* which has more values */
    bool may_be_unused;    /* as VK_ATTACHMENT_UNUSED and VK_SUBPASS_EXTERNAL */
    bool is_one_bit;
};

#define BOUND(its_structure, its_member, ...)                                  \
    {                                                                          \
        .structure = #its_structure, .member = #its_member, .end = __VA_ARGS__ \
    }

/* Makes the reader fail at the first number that is out of bounds. */
void check_bounds(struct json_reader *reader, const struct gpu *gpu, const void *info,
                  const struct bound *bounds, size_t count);

#endif

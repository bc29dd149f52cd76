/* Fences, which signal once, and the chains of them that make timelines. They are counted. */
#ifndef MODEL_KERNEL_FENCE_H
#define MODEL_KERNEL_FENCE_H

#include "model/kernel/descriptor.h"

struct fence;

/* The functions that make a fence give NULL if the host is out of memory. */
struct fence *fence_create(void);

/* A reference to a fence that has always been signalled. */
struct fence *fence_signalled(void);

/* A fence that signals when both have. `earlier` may be NULL. */
struct fence *fence_merge(struct fence *earlier, struct fence *later);

/* The same, as a point of the timeline that `earlier` ends. */
struct fence *fence_add_point(struct fence *earlier, struct fence *later, uint64_t point);

/* Makes `*all`, which may be NULL, wait for a fence too. It takes over the reference to that. */
int fence_include(struct fence **all, struct fence *fence);

/* These two accept NULL. */
struct fence *fence_hold(struct fence *fence);
void fence_release(struct fence *fence);

/* Signals a fence from fence_create. */
void fence_signal(struct fence *fence);
bool fence_is_signalled(struct fence *fence);

/* A reference to the fence that signals when a timeline reaches a point, or NULL if the timeline
 * (which may be NULL) has no such point yet. Point 0 is the timeline's own fence. */
struct fence *fence_find_point(struct fence *timeline, uint64_t point);

uint64_t fence_last_point(const struct fence *timeline);
uint64_t fence_reached_point(struct fence *timeline);

/* Linux's sync file: a descriptor whose object is a fence. */
extern const struct descriptor_type sync_file_type;

/* Gives a descriptor that holds the fence, or a negated errno. */
int sync_file_create(struct fence *fence);

#endif

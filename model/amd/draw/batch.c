/* Gathering primitives into subgroups. */
#include "model/amd/draw/engine.h"

enum {
    REUSE_DEPTH = 30 /* How many of a subgroup's latest vertices are searched */
};

bool batch_flush(struct draw_engine *engine, struct batch *batch)
{
    bool succeeded = !batch->count || batch->run(engine);

    batch->count = 0;
    return succeeded;
}

static bool has_room(const struct batch *batch, const struct subgroup *group,
                     const struct input_primitive *primitive)
{
    return !batch->separates_instances &&
           group->origin.offchip_offset_B == primitive->origin.offchip_offset_B &&
           group->origin.stream == primitive->origin.stream &&
           group->vertex_count + batch->primitive_size <= batch->max_vertices &&
           group->primitive_count + batch->instances <= batch->max_primitives * batch->instances;
}

/* An empty subgroup takes a primitive whatever the limits are. NULL means a fault. */
static struct subgroup *find_subgroup(struct draw_engine *engine, struct batch *batch,
                                      const struct input_primitive *primitive)
{
    if (batch->count && has_room(batch, &batch->groups[batch->count - 1], primitive))
        return &batch->groups[batch->count - 1];
    if (batch->count == batch->max_groups && !batch_flush(engine, batch))
        return NULL;

    struct subgroup *group = &batch->groups[batch->count++];
    group->origin = primitive->origin;
    group->vertex_count = 0;
    group->primitive_count = 0;
    return group;
}

static unsigned add_vertex(struct subgroup *group, const struct input_vertex *vertex, bool reuses)
{
    unsigned searched = reuses ? MIN(group->vertex_count, REUSE_DEPTH) : 0;

    for (unsigned age = 1; age <= searched; age++) {
        if (memcmp(&group->vertices[group->vertex_count - age], vertex, sizeof(*vertex)) == 0)
            return group->vertex_count - age;
    }

    group->vertices[group->vertex_count] = *vertex;
    return group->vertex_count++;
}

bool batch_add(struct draw_engine *engine, struct batch *batch,
               const struct input_primitive *primitive)
{
    struct subgroup_primitive added = {.starts_strip = primitive->starts_strip,
                                       .id = primitive->id};
    struct subgroup *group = NULL;

    for (unsigned instance = 0; instance < batch->instances; instance++) {
        if (instance == 0 || batch->separates_instances) {
            group = find_subgroup(engine, batch, primitive);
            if (!group)
                return false;

            for (unsigned i = 0; i < batch->primitive_size; i++)
                added.vertices[i] =
                    add_vertex(group, &primitive->vertices[i], batch->reused_vertices >> i & 1);
        }

        added.instance = instance;
        group->primitives[group->primitive_count++] = added;
    }
    return true;
}

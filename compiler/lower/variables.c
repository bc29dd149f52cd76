/* Private variables become values, and no access to scratch leaves its variable.
 *
 * A variable in registers is a row of cells, each one of the builder's variables. A cell is as wide
 * as it can be while every access covers whole cells, so an array of 16-bit floats needs no
 * packing. A dynamic index selects among the places that its range and alignment allow. Out of
 * range, a load gives some value, and a store changes at most its own variable. */
#include "compiler/lower/access.h"
#include "compiler/lower/bytes.h"
#include "compiler/lower/lower.h"

#define MAX_CELL_B 8

struct cell {
    ir_var var;
    bool exists; /* only what some load can reach is kept */
};

struct cells {
    struct cell *at;
    uint32_t cell_B;
    uint32_t count;
};

/* Where in its variable an access may start. */
struct places {
    int64_t first_B;
    uint32_t step_B;
    uint32_t count;
};

static bool is_private(const struct ir_instr *instr)
{
    return ir_is_access(instr) && instr->space == IR_SPACE_PRIVATE;
}

static struct places find_places(const struct ir_shader *shader, const struct ir_instr *access)
{
    ir_value offset = access->src[IR_OFFSET];
    struct places places = {access->offset_B, offset_alignment(shader->ranges.at, offset), 0};
    if (offset && access->align_B > places.step_B) {
        places.step_B = access->align_B;
        places.first_B = (int64_t)align_up((uint64_t)places.first_B, places.step_B);
    }
    if (offset && places.first_B < 0)
        places.first_B &= places.step_B - 1;

    int64_t last_B = (int64_t)access->offset_B + (offset ? shader->ranges.at[offset].max : 0);
    int64_t size_B = shader->variables.at[access->variable].size_B;
    last_B = MIN(last_B, size_B - access_size(shader, access));

    if (places.first_B >= 0 && places.first_B <= last_B)
        places.count = (uint32_t)((last_B - places.first_B) / places.step_B + 1);
    return places;
}

static void choose_cell_sizes(const struct ir_shader *shader, struct cells *variables)
{
    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *access = ir_at(shader, at);
        if (!is_private(access))
            continue;

        struct cells *cells = &variables[access->variable];
        struct places places = find_places(shader, access);
        uint32_t cell_B = alignment_at(places.step_B, places.first_B);
        cell_B = MIN(cell_B, access_data(shader, access)->bits / 8u);
        cells->cell_B = MIN(cell_B, cells->cell_B ? cells->cell_B : MAX_CELL_B);
    }
}

static void create_cells_of_load(struct ir_builder *b, struct cells *cells,
                                 const struct ir_instr *load)
{
    const struct ir_shader *shader = b->shader;
    if (!cells->at) {
        cells->count = shader->variables.at[load->variable].size_B / cells->cell_B;
        cells->at = ARENA_NEW(&shader->compile->arena, struct cell, cells->count);
    }

    struct places places = find_places(shader, load);
    for (uint32_t place = 0; place < places.count; place++) {
        struct cell *cell = &cells->at[(places.first_B + place * places.step_B) / cells->cell_B];
        for (unsigned i = 0; i < access_size(shader, load) / cells->cell_B; i++) {
            if (!cell[i].exists)
                cell[i] = (struct cell){ir_new_var(b, cells->cell_B * 8), true};
        }
    }
}

static struct cells *create_cells(struct ir_builder *b)
{
    const struct ir_shader *shader = b->shader;
    if (!shader->variables.count)
        return NULL;

    struct cells *variables =
        ARENA_NEW(&shader->compile->arena, struct cells, shader->variables.count);
    choose_cell_sizes(shader, variables);

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *load = ir_at(shader, at);
        if (load->op == IR_LOAD && is_private(load))
            create_cells_of_load(b, &variables[load->variable], load);
    }
    return variables;
}

/* The distance of an access from its first place. */
static ir_value emit_distance(struct ir_builder *b, const struct ir_instr *access,
                              struct places places)
{
    ir_value offset = access->src[IR_OFFSET] ? access->src[IR_OFFSET] : ir_u32(b, 0);
    return ir_op_const(b, IR_IADD, offset, (uint64_t)(access->offset_B - places.first_B));
}

/* A tree of selects on the bits of the distance, which needs few comparisons. `cell` is in the
 * first of `count` places. The recursion is as deep as the count has bits. */
static ir_value select_cell(struct ir_builder *b, const struct cell *cell, uint32_t count,
                            uint32_t step_cells, uint32_t step_B, ir_value distance)
{
    if (count == 1)
        return ir_get(b, cell->var);

    uint32_t half = 1u << highest_bit(count - 1);
    ir_value low = select_cell(b, cell, half, step_cells, step_B, distance);
    ir_value high =
        select_cell(b, cell + half * step_cells, count - half, step_cells, step_B, distance);
    ir_value bit = ir_op_const(b, IR_IAND, distance, half * step_B);
    return ir_select(b, ir_op_const(b, IR_INE, bit, 0), high, low);
}

static ir_value load_cells(struct ir_builder *b, const struct cells *cells,
                           const struct ir_instr *load, struct places places)
{
    ir_value distance = places.count > 1 ? emit_distance(b, load, places) : IR_NONE;
    uint32_t next = (uint32_t)places.first_B / cells->cell_B;
    ir_value components[IR_MAX_SOURCES];

    for (unsigned i = 0; i < load->components; i++) {
        if (!places.count) {
            components[i] = ir_const(b, load->bits, 0);
            continue;
        }

        struct byte_source bytes[MAX_CELL_B];
        for (unsigned done_B = 0; done_B < load->bits / 8u;) {
            ir_value cell = select_cell(b, &cells->at[next++], places.count,
                                        places.step_B / cells->cell_B, places.step_B, distance);
            done_B += scatter_bytes(b, cell, bytes + done_B);
        }
        components[i] = gather_bytes(b, bytes, load->bits / 8);
    }
    return ir_vector(b, components, load->components);
}

static void store_cells(struct ir_builder *b, const struct cells *cells,
                        const struct ir_instr *store, struct places places)
{
    if (!cells->at)
        return;

    struct byte_source bytes[IR_MAX_SOURCES * MAX_CELL_B];
    unsigned size_B = 0;
    for (unsigned i = 0; i < ir_def(b, store->src[IR_DATA])->components; i++)
        size_B += scatter_bytes(b, ir_extract(b, store->src[IR_DATA], i), bytes + size_B);

    ir_value distance = places.count > 1 ? emit_distance(b, store, places) : IR_NONE;
    for (uint32_t place = 0; place < places.count; place++) {
        uint32_t place_B = place * places.step_B;
        const struct cell *cell = &cells->at[(places.first_B + place_B) / cells->cell_B];

        for (unsigned done_B = 0; done_B < size_B; done_B += cells->cell_B, cell++) {
            if (!cell->exists)
                continue;

            ir_value value = gather_bytes(b, bytes + done_B, cells->cell_B);
            if (distance) {
                ir_value is_here = ir_op_const(b, IR_IEQ, distance, place_B);
                value = ir_select(b, is_here, value, ir_get(b, cell->var));
            }
            ir_set(b, cell->var, value);
        }
    }
}

static ir_value lower_private_access(struct ir_rewriter *rw, const struct cells *variables,
                                     uint32_t at)
{
    struct ir_instr access = ir_rewrite_sources(rw, at);
    struct places places = find_places(rw->from, ir_at(rw->from, at));
    if (access.op == IR_LOAD)
        return load_cells(rw->b, &variables[access.variable], &access, places);

    store_cells(rw->b, &variables[access.variable], &access, places);
    return IR_NONE;
}

/* Moves an access that could end beyond `end_B` back to the last place where it fits. */
static void confine(struct ir_builder *b, struct ir_instr *access, unsigned size_B,
                    uint32_t start_B, uint32_t end_B)
{
    ir_value offset = access->src[IR_OFFSET];
    int64_t last_B = (int64_t)align_down(end_B - size_B, access->align_B);

    if (access->offset_B < (int64_t)start_B || access->offset_B > last_B) {
        access->src[IR_OFFSET] = IR_NONE;
        access->offset_B = (int32_t)start_B;
    } else if (offset && ir_range_of(b, offset).max > last_B - access->offset_B) {
        access->src[IR_OFFSET] = ir_op_const(b, IR_UMIN, offset, last_B - access->offset_B);
    }
}

static ir_value confine_scratch_access(struct ir_rewriter *rw, uint32_t at)
{
    struct ir_instr access = ir_rewrite_sources(rw, at);
    const struct ir_variable *variable = &rw->from->variables.at[access.variable];
    confine(rw->b, &access, access_size(rw->from, ir_at(rw->from, at)), variable->scratch_offset_B,
            variable->scratch_offset_B + variable->size_B);
    return ir_emit(rw->b, access);
}

void lower_variables(struct ir_shader *shader)
{
    struct ir_rewriter rw = ir_rewrite_begin(shader);
    const struct cells *variables = create_cells(rw.b);
    rw.b->lower = bind_and_lower;

    for (uint32_t at = 1; at < shader->instrs.count;) {
        const struct ir_instr *instr = ir_at(shader, at);
        if (!variables || !is_variable_access(instr)) {
            at = ir_rewrite_copy(&rw, at);
            continue;
        }

        rw.map[at] = is_private(instr) ? lower_private_access(&rw, variables, at)
                                       : confine_scratch_access(&rw, at);
        at++;
    }
    ir_rewrite_finish(&rw);
}

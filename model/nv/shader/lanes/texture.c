/* Texture and surface instructions: from registers and handles to requests of model/sampler/. */
#include "hw/nv/isa/texture.h"

#include "hw/nv/layout.h"
#include "model/nv/shader/lanes/kernels.h"
#include "model/nv/texture_header.h"

#include <math.h>

enum {
    LAYER_BITS = 16,
    OFFSET_BITS = 4,
    GATHER_OFFSET_BITS = 6, /* Each in a byte */
    LOD_UNITS = 256,
    POSITION_BITS = 12,

    /* Of the four texels of a gather, the one that an offset of its own leads to. */
    GATHER_ORIGIN = 3,
};

/* One instruction, for the lanes that have one handle. */
struct lookup {
    struct warp *warp;
    const struct nv_instr *instr;
    const uint32_t *arguments[NV_ARGUMENT_COUNT];
    struct texture_port port;

    uint32_t lanes;
    uint32_t handle;
    const struct nv_texture *texture;
    struct texel_rows values;  /* Of this handle. A load may overwrite those of other lanes. */
    struct texel_rows results; /* Of all handles */

    /* The rows that have to be unpacked from arguments */
    uint32_t layer[MAX_LANES];
    uint32_t min_lod[MAX_LANES];
    uint32_t offsets[3][MAX_LANES];
};

typedef bool operation(struct lookup *lookup);

/* ---- Descriptors ---- */

_Static_assert(TEXHEAD_WORDS == TEXSAMP_WORDS, "one function reads both pools");

static void read_pool(struct warp *warp, const struct sass_pool *pool, const char *name,
                      uint32_t index, uint32_t words[TEXHEAD_WORDS])
{
    struct worker *worker = &warp->block->worker;
    size_t size_B = TEXHEAD_WORDS * sizeof(*words);

    if (!pool->valid)
        warp_fault(warp, "unset-state", "the engine has not set up its pool of %ss", name);
    if (index > pool->maximum_index)
        warp_fault(warp, "pool-limit", "the handle names %s %u, and the pool's last is %u", name,
                   index, pool->maximum_index);
    if (worker->checks && !pool->is_fresh)
        warp_fault(warp, "stale-cache", "the submission has not invalidated the cache of %ss",
                   name);

    if (!memory_read(worker->port, ACCESS_READ_COHERENT, pool->address + index * size_B, words,
                     size_B, &worker->fault))
        warp_abort(warp);

    if (worker->records_state)
        profile_descriptor(pool == &warp->block->dispatch->samplers ? "TEXSAMP" : "TEXHEAD", words,
                           TEXHEAD_WORDS);
}

static bool find_texture(struct lookup *lookup)
{
    const struct block *block = lookup->warp->block;
    uint32_t words[TEXHEAD_WORDS];
    read_pool(lookup->warp, &block->dispatch->texture_headers, "texture header",
              lookup->handle & low_bits(NV_HANDLE_TEXTURE_BITS), words);

    lookup->texture =
        (nv_op_has(lookup->instr->op, NV_OP_SURFACE) ? nv_decode_surface : nv_decode_texture)(
            words, block->options->graphics_class, lookup->port.fault);
    return lookup->texture;
}

static bool find_sampler(const struct lookup *lookup, struct sampler *sampler)
{
    uint32_t words[TEXSAMP_WORDS];
    read_pool(lookup->warp, &lookup->warp->block->dispatch->samplers, "sampler",
              lookup->handle >> NV_HANDLE_TEXTURE_BITS, words);

    return nv_decode_sampler(words, lookup->texture, sampler, lookup->port.fault);
}

/* Runs an operation once for each handle that the lanes have. */
static void for_each_handle(struct lookup *lookup, uint32_t lanes, operation *run)
{
    const uint32_t *handles = lookup->arguments[NV_ARGUMENT_HANDLE];
    struct worker *worker = &lookup->warp->block->worker;

    lookup->port.port = worker->port;
    lookup->port.fault = &worker->fault;
    use_standard_host_mode(lookup->warp);

    for (uint32_t rest = lanes; rest; rest &= ~lookup->lanes) {
        ROWS(same, 1);
        lookup->handle = handles[lowest_bit(rest)];
        FOR_LANES (i, MAX_LANES)
            same[i] = all_ones_if(handles[i] == lookup->handle);

        lookup->lanes = pack_mask(same, MAX_LANES) & rest;
        if (!find_texture(lookup) || !run(lookup))
            warp_abort(lookup->warp);

        for (unsigned channel = 0; channel < 4; channel++)
            merge_row(lookup->results.channels[channel], lookup->values.channels[channel],
                      lookup->lanes, MAX_LANES);
    }
}

/* ---- Arguments ---- */

static const uint32_t *unpack_layer(struct lookup *lookup)
{
    if (!nv_dimension_is_array(lookup->instr->modifiers.dimension))
        return NULL;

    FOR_LANES (i, MAX_LANES)
        lookup->layer[i] = lookup->arguments[NV_ARGUMENT_LAYER][i] & low_bits(LAYER_BITS);
    return lookup->layer;
}

static void unpack_offsets(struct lookup *lookup, const uint32_t *packed, unsigned first_bit)
{
    bool gathers = lookup->instr->op == NV_TLD4;

    for (unsigned axis = 0; axis < nv_dimension_coordinates(lookup->instr->modifiers.dimension);
         axis++) {
        unsigned bit = first_bit + axis * (gathers ? 8 : OFFSET_BITS);
        for (unsigned i = 0; i < MAX_LANES; i++)
            lookup->offsets[axis][i] =
                sign_extend(packed[i] >> bit, gathers ? GATHER_OFFSET_BITS : OFFSET_BITS);
    }
}

static void choose_lod(struct lookup *lookup, struct sample_request *request)
{
    const uint32_t *const *arguments = lookup->arguments;
    enum nv_lod mode =
        lookup->instr->op == NV_TEX ? lookup->instr->modifiers.function : NV_LOD_AUTO;

    request->lod = arguments[NV_ARGUMENT_LOD];
    if (lookup->instr->op == NV_TLD4 || mode == NV_LOD_ZERO || mode == NV_LOD_EXPLICIT)
        request->lod_source = LOD_EXPLICIT;

    if (mode == NV_LOD_CLAMP || mode == NV_LOD_BIAS_CLAMP) {
        FOR_LANES (i, MAX_LANES)
            lookup->min_lod[i] =
                float_to_bits((float)(arguments[NV_ARGUMENT_LAYER][i] >> LAYER_BITS) / LOD_UNITS);
        request->min_lod = lookup->min_lod;
    }

    if (lookup->instr->op == NV_TXD) {
        request->lod_source = LOD_FROM_GRADIENTS;
        request->gradients[0][0] = arguments[NV_ARGUMENT_DXDX];
        request->gradients[1][0] = arguments[NV_ARGUMENT_DXDY];
        request->gradients[0][1] = arguments[NV_ARGUMENT_DYDX];
        request->gradients[1][1] = arguments[NV_ARGUMENT_DYDY];
    }
}

static struct sample_request sample_request_of(struct lookup *lookup)
{
    const struct nv_modifiers *modifiers = &lookup->instr->modifiers;
    const uint32_t *const *arguments = lookup->arguments;
    struct sample_request request = {
        .lanes = lookup->lanes,
        .layer = unpack_layer(lookup),
        .reference = arguments[NV_ARGUMENT_REFERENCE],
    };
    choose_lod(lookup, &request);

    if (modifiers->mode != NV_OFFSETS_NONE && lookup->instr->op == NV_TXD)
        unpack_offsets(lookup, arguments[NV_ARGUMENT_LAYER], LAYER_BITS);
    else if (modifiers->mode != NV_OFFSETS_NONE)
        unpack_offsets(lookup, arguments[NV_ARGUMENT_OFFSETS], 0);

    for (unsigned axis = 0; axis < nv_dimension_coordinates(modifiers->dimension); axis++) {
        request.coordinates[axis] = arguments[NV_ARGUMENT_X + axis];
        if (modifiers->mode != NV_OFFSETS_NONE)
            request.offsets[axis] = lookup->offsets[axis];
    }
    return request;
}

/* ---- Textures ---- */

static bool sample(struct lookup *lookup)
{
    struct sample_request request = sample_request_of(lookup);
    struct sampler sampler;

    return find_sampler(lookup, &sampler) &&
           texture_sample(&lookup->port, &lookup->texture->texture, &sampler, &request,
                          &lookup->values);
}

static bool gather(struct lookup *lookup)
{
    const struct texture *texture = &lookup->texture->texture;
    unsigned channel = lookup->instr->modifiers.function;
    struct sample_request request = sample_request_of(lookup);
    struct sampler sampler;

    if (!find_sampler(lookup, &sampler))
        return false;
    if (lookup->instr->modifiers.mode != NV_OFFSETS_EACH)
        return texture_gather(&lookup->port, texture, &sampler, &request, channel, &lookup->values);

    for (unsigned texel = 0; texel < 4; texel++) {
        struct texel_rows values;
        unpack_offsets(lookup, lookup->arguments[NV_ARGUMENT_OFFSETS + texel / 2], texel % 2 * 16);
        if (!texture_gather(&lookup->port, texture, &sampler, &request, channel, &values))
            return false;

        memcpy(lookup->values.channels[texel], values.channels[GATHER_ORIGIN],
               MAX_LANES * sizeof(uint32_t));
    }
    return true;
}

static uint32_t fixed_lod(float lod)
{
    return (uint16_t)lrintf(fminf(fmaxf(lod * LOD_UNITS, INT16_MIN), INT16_MAX));
}

static bool query_lod(struct lookup *lookup)
{
    struct sample_request request = sample_request_of(lookup);
    struct sampler sampler;
    if (!find_sampler(lookup, &sampler))
        return false;

    texture_query_lod(&lookup->texture->texture, &sampler, &request, &lookup->values);
    for (uint64_t rest = lookup->lanes; rest;) {
        unsigned lane = take_lowest_bit(&rest);
        union texel_value lods = texel_of_lane(&lookup->values, lane);
        texel_set_lane(&lookup->values, lane,
                       (union texel_value){.u = {fixed_lod(lods.f[1]), fixed_lod(lods.f[0])}});
    }
    return true;
}

static struct texel_request texel_request_of(struct lookup *lookup)
{
    const uint32_t *const *arguments = lookup->arguments;

    return (struct texel_request){
        .lanes = lookup->lanes,
        .coordinates = {arguments[NV_ARGUMENT_X], arguments[NV_ARGUMENT_Y],
                        arguments[NV_ARGUMENT_Z] ? arguments[NV_ARGUMENT_Z] : unpack_layer(lookup)},
        .level = arguments[NV_ARGUMENT_LOD],
        .sample = arguments[NV_ARGUMENT_SAMPLE],
    };
}

static bool fetch(struct lookup *lookup)
{
    struct texel_request request = texel_request_of(lookup);
    const uint32_t *offsets = lookup->arguments[NV_ARGUMENT_OFFSETS];

    if (offsets)
        unpack_offsets(lookup, offsets, 0);
    for (unsigned axis = 0; offsets && axis < 3 && lookup->arguments[NV_ARGUMENT_X + axis];
         axis++) {
        FOR_LANES (i, MAX_LANES)
            lookup->offsets[axis][i] += request.coordinates[axis][i];
        request.coordinates[axis] = lookup->offsets[axis];
    }
    return texture_load(&lookup->port, &lookup->texture->texture, &request, &lookup->values);
}

/* An array of one dimension has its layers in the second channel, and cubes count whole. */
static union texel_value query_dimensions(const struct nv_texture *texture, uint32_t level)
{
    union texel_value size = texture_query_size(&texture->texture, level);

    if (texture->texture.kind == TEXTURE_1D)
        size.u[1] = size.u[2];
    if (texture->texture.kind == TEXTURE_CUBE)
        size.u[2] /= CUBE_FACES;
    return size;
}

/* Shaders use it to find a sample in its pixel's grid, so the model gives the middle of that cell.
 */
static uint32_t sample_position(const struct nv_sample_grid *grid, uint32_t sample_index)
{
    const uint8_t *place = grid->places[sample_index % grid->count];
    int centre = 1 << (POSITION_BITS - 1);
    uint16_t x = ((2 * place[0] + 1) * centre >> grid->x_shift) - centre;
    uint16_t y = ((2 * place[1] + 1) * centre >> grid->y_shift) - centre;

    return x | (uint32_t)y << 16;
}

static bool query(struct lookup *lookup)
{
    const struct nv_texture *texture = lookup->texture;
    const struct nv_sample_grid *grid = &nv_sample_grids[texture->sample_mode];
    enum nv_query kind = lookup->instr->modifiers.function;

    for (uint64_t rest = lookup->lanes; rest;) {
        unsigned lane = take_lowest_bit(&rest);
        union texel_value value = {0};

        if (kind == NV_QUERY_DIMENSION)
            value = query_dimensions(texture, lookup->arguments[NV_ARGUMENT_LOD][lane]);
        else if (kind == NV_QUERY_SAMPLE_POSITION)
            value.u[0] = sample_position(grid, lookup->arguments[NV_ARGUMENT_SAMPLE][lane]);
        else if (texture->texture.kind != TEXTURE_NULL)
            value.u[2] = grid->count;
        texel_set_lane(&lookup->values, lane, value);
    }
    return true;
}

/* The channels come packed, from the first row of `dst` on. Those of `poisoned` are undefined. */
static void write_channels(const struct lookup *lookup, unsigned row, uint64_t channels,
                           uint32_t lanes, uint32_t poisoned)
{
    for (; channels; row++) {
        unsigned channel = take_lowest_bit(&channels);
        uint32_t *to = warp_row(lookup->warp, row);

        merge_row(to, lookup->results.channels[channel], lanes, MAX_LANES);
        for (uint64_t rest = lanes & poisoned; rest;)
            to[take_lowest_bit(&rest)] = POISON;
    }
}

/* No memory is sparse, so no access reports a fault in its predicate. */
static const struct sass_step *finish(struct warp *warp, const struct sass_step *step,
                                      uint32_t lanes)
{
    merge_row(warp_row(warp, step->dsts[NV_DST_P0]), warp_row(warp, ROW_ZERO), lanes, MAX_LANES);
    return step + 1;
}

static void begin(struct lookup *lookup, struct warp *warp, const struct sass_step *step)
{
    lookup->warp = warp;
    lookup->instr = &step->instr;
    lookup->port.read = sass_read_access(warp, &step->instr.modifiers);

    sass_stage_sources(warp, step);
    memset(lookup->arguments, 0, sizeof(lookup->arguments));
    lookup->arguments[NV_ARGUMENT_HANDLE] = warp_row(warp, step->sources[NV_SRC_HANDLE]);
}

static const struct sass_step *run_texture(struct warp *warp, const struct sass_step *step,
                                           uint32_t lanes)
{
    static operation *const operations[NV_OP_COUNT] = {
        [NV_TEX] = sample,  [NV_TXD] = sample,     [NV_TLD] = fetch,
        [NV_TLD4] = gather, [NV_TMML] = query_lod, [NV_TXQ] = query,
    };
    const struct nv_instr *instr = &step->instr;
    struct nv_arguments arguments = nv_texture_arguments(
        instr->op, &instr->modifiers, instr->src[NV_SRC_HANDLE].file == NV_FILE_NONE);

    struct lookup lookup;
    begin(&lookup, warp, step);
    for (unsigned source = 0; source < 2; source++) {
        for (unsigned i = 0; i < arguments.counts[source]; i++)
            lookup.arguments[arguments.at[source][i]] = warp_row(warp, step->sources[source] + i);
    }

    uint32_t skipped = instr->modifiers.flags & NV_NODEP ? warp->helpers : 0;
    for_each_handle(&lookup, lanes & ~skipped, operations[instr->op]);

    uint64_t upper = instr->modifiers.mask;
    for (unsigned i = 0; i < 2 && upper; i++)
        take_lowest_bit(&upper);
    write_channels(&lookup, step->dsts[NV_DST], instr->modifiers.mask & ~upper, lanes, skipped);
    if (step->dsts[NV_DST_UPPER] != ROW_RESULT_P1)
        write_channels(&lookup, step->dsts[NV_DST_UPPER], upper, lanes, skipped);
    return finish(warp, step, lanes);
}

/* ---- Surfaces ---- */

static struct texel_request surface_request_of(const struct lookup *lookup)
{
    const uint32_t *const *arguments = lookup->arguments;

    return (struct texel_request){
        .lanes = lookup->lanes,
        .coordinates = {arguments[NV_ARGUMENT_X], arguments[NV_ARGUMENT_Y],
                        arguments[NV_ARGUMENT_Z]},
    };
}

static bool load_surface(struct lookup *lookup)
{
    struct texel_request request = surface_request_of(lookup);
    return texture_load(&lookup->port, &lookup->texture->texture, &request, &lookup->values);
}

static bool store_surface(struct lookup *lookup)
{
    struct texel_request request = surface_request_of(lookup);
    return texture_store(&lookup->port, &lookup->texture->texture, &request, &lookup->values);
}

static bool update_surface(struct lookup *lookup)
{
    struct texel_request request = surface_request_of(lookup);
    return texture_atomic(&lookup->port, &lookup->texture->texture, &request,
                          sass_atomic_update(lookup->instr), &lookup->values);
}

/* A compare-and-swap has its second value in the upper two channels, however wide it is. */
static void read_data(struct lookup *lookup, const struct sass_step *step)
{
    unsigned dwords = nv_source_dwords(&step->instr, NV_SRC_DATA);
    unsigned stride = step->instr.op == NV_SUATOM_CAS && dwords == 2 ? 2 : 1;

    lookup->values = (struct texel_rows){0};
    for (unsigned word = 0; word < dwords; word++)
        memcpy(lookup->values.channels[word * stride],
               warp_row(lookup->warp, step->sources[NV_SRC_DATA] + word),
               MAX_LANES * sizeof(uint32_t));
}

static const struct sass_step *run_surface(struct warp *warp, const struct sass_step *step,
                                           uint32_t lanes)
{
    const struct nv_instr *instr = &step->instr;
    unsigned coordinates = nv_dimension_coordinates(instr->modifiers.dimension);

    struct lookup lookup;
    begin(&lookup, warp, step);
    for (unsigned axis = 0; axis < coordinates; axis++)
        lookup.arguments[NV_ARGUMENT_X + axis] = warp_row(warp, step->sources[0] + axis);
    if (nv_dimension_is_array(instr->modifiers.dimension))
        lookup.arguments[NV_ARGUMENT_Z] = warp_row(warp, step->sources[0] + coordinates);

    uint32_t skipped = instr->op == NV_SULD ? 0 : warp->helpers;
    if (instr->op == NV_SULD) {
        for_each_handle(&lookup, lanes, load_surface);
    } else {
        read_data(&lookup, step);
        for_each_handle(&lookup, lanes & ~skipped,
                        instr->op == NV_SUST ? store_surface : update_surface);
    }

    if (step->dsts[NV_DST] != ROW_RESULT)
        write_channels(&lookup, step->dsts[NV_DST], low_bits(step->dst_dwords), lanes, skipped);
    return finish(warp, step, lanes);
}

sass_handler *sass_texture_handler(const struct nv_instr *instr)
{
    bool is_raw = (instr->op == NV_SULD || instr->op == NV_SUST) && !instr->modifiers.mask;

    if (nv_op_has(instr->op, NV_OP_TEXTURE))
        return run_texture;
    return nv_op_has(instr->op, NV_OP_SURFACE) && !is_raw ? run_surface : NULL;
}

/* MIMG: takes an instruction's address registers apart into a request to the sampler. */
#include "model/amd/shader/image_descriptors.h"
#include "model/amd/shader/lanes/texels.h"
#include "model/sampler/cube.h"
#include "util/half.h"

#include <math.h>

enum {
    OFFSET_BITS = 6,
    OFFSET_STRIDE = 8,

    /* For three offsets, a bias, six gradients, four coordinates, a direction and a layer */
    STAGING_ROWS = 18,
};

struct image_access {
    ROWS(staging, STAGING_ROWS);
    unsigned staged_count;
    unsigned next_half; /* In the address registers */

    struct transfer transfer;
    const struct amd_instr *instr;
    unsigned flags; /* enum amd_image_flag */
    bool has_sampler;
    struct texture_port port;
    const struct amd_texture *image;
    struct texel_rows values;
};

static uint32_t *new_row(struct image_access *access)
{
    return access->staging + (size_t)MAX_LANES * access->staged_count++;
}

/* The next address. Halves are floats if there is a sampler, and otherwise unsigned. */
static const uint32_t *take_address(struct image_access *access, bool is_half)
{
    unsigned position = access->next_half;
    const uint32_t *row = wave_vgpr(access->transfer.wave, access->instr->addresses[position / 2]);

    access->next_half += is_half ? 1 : 2;
    if (!is_half)
        return row;

    uint32_t *wide = new_row(access);
    for (unsigned lane = 0; lane < access->transfer.count; lane++) {
        uint16_t half = row[lane] >> position % 2 * 16;
        wide[lane] = access->has_sampler ? float_to_bits(half_to_float(half)) : half;
    }
    return wide;
}

/* Each group of halves begins a register. */
static void end_group(struct image_access *access)
{
    access->next_half += access->next_half % 2;
}

/* Gives x, y, the slice, layer or face, and the sample. Those that the dimension lacks are NULL. */
static void take_coordinates(struct image_access *access, const uint32_t *rows[4])
{
    enum amd_image_dim dim = access->instr->image.dim;
    unsigned count = amd_image_coordinates(dim);

    for (unsigned i = 0; i < count; i++) {
        bool skips_one = i == count - 1 && (dim == AMD_DIM_1D_ARRAY || dim == AMD_DIM_2D_MSAA);
        rows[i + skips_one] = take_address(access, access->instr->image.a16);
    }
}

/* Sampling */

static void take_offsets(struct image_access *access, struct sample_request *request)
{
    const uint32_t *packed = take_address(access, false);

    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t *row = new_row(access);

        FOR_LANES (lane, access->transfer.count)
            row[lane] = sign_extend(packed[lane] >> axis * OFFSET_STRIDE, OFFSET_BITS);
        request->offsets[axis] = row;
    }
}

static uint32_t whole_layer(uint32_t bits)
{
    float layer = float_from_bits(bits);
    return layer > 0 ? (uint32_t)lrintf(MIN(layer, (float)INT16_MAX * SQ_CUBE_LAYER_STRIDE)) : 0;
}

/* The shader has projected the direction on a face, with s and t from 1 to 2. */
static void restore_direction(struct image_access *access, const uint32_t *const *rows,
                              struct sample_request *request)
{
    const float below_one = nextafterf(1, 0);
    uint32_t *direction[3] = {new_row(access), new_row(access), new_row(access)};
    uint32_t *cubes = new_row(access);

    for (unsigned lane = 0; lane < access->transfer.count; lane++) {
        uint32_t slice = whole_layer(rows[2][lane]);
        float parts[3] = {2 * float_from_bits(rows[0][lane]) - 3,
                          2 * float_from_bits(rows[1][lane]) - 3, 1};
        float vector[3];

        parts[0] = CLAMP(parts[0], -below_one, below_one);
        parts[1] = CLAMP(parts[1], -below_one, below_one);
        cube_from_face(MIN(slice % SQ_CUBE_LAYER_STRIDE, CUBE_FACES - 1), parts, vector);

        for (unsigned axis = 0; axis < 3; axis++)
            direction[axis][lane] = float_to_bits(vector[axis]);
        cubes[lane] = slice / SQ_CUBE_LAYER_STRIDE;
    }

    for (unsigned axis = 0; axis < 3; axis++)
        request->coordinates[axis] = direction[axis];
    request->layer = cubes;
    request->gradients_on_face = true;
}

static void take_position(struct image_access *access, struct sample_request *request)
{
    enum texture_kind kind = access->image->texture.kind;
    const uint32_t *rows[4] = {0};

    take_coordinates(access, rows);
    memcpy(request->coordinates, rows, sizeof(request->coordinates));

    /* The instruction's dimension need not be the descriptor's. */
    if (rows[1] && rows[2] && kind == TEXTURE_CUBE) {
        restore_direction(access, rows, request);
    } else if (rows[2] && kind != TEXTURE_3D) {
        uint32_t *layers = new_row(access);

        for (unsigned lane = 0; lane < access->transfer.count; lane++)
            layers[lane] = whole_layer(rows[2][lane]);
        request->layer = layers;
    }
}

static struct sample_request take_sample_request(struct image_access *access)
{
    const struct amd_image *image = &access->instr->image;
    unsigned flags = access->flags;
    struct sample_request request = {.lanes = access->transfer.exec};

    if (flags & AMD_IMAGE_OFFSET)
        take_offsets(access, &request);
    if (flags & AMD_IMAGE_BIAS)
        request.lod = take_address(access, image->a16);
    end_group(access);
    if (flags & AMD_IMAGE_COMPARE)
        request.reference = take_address(access, false);

    for (unsigned along = 0; along < 2 && flags & AMD_IMAGE_GRADIENTS; along++) {
        for (unsigned axis = 0; axis < amd_image_gradients(image->dim); axis++)
            request.gradients[along][axis] = take_address(access, flags & AMD_IMAGE_G16);
        end_group(access);
        request.lod_source = LOD_FROM_GRADIENTS;
    }

    take_position(access, &request);
    if (flags & AMD_IMAGE_LOD)
        request.lod = take_address(access, image->a16);
    if (flags & AMD_IMAGE_CLAMP)
        request.min_lod = take_address(access, image->a16);
    if (flags & (AMD_IMAGE_LOD | AMD_IMAGE_LOD_ZERO))
        request.lod_source = LOD_EXPLICIT;
    return request;
}

static bool sample(struct image_access *access, struct texel_registers *registers)
{
    const struct wave *wave = access->transfer.wave;
    const struct texture *texture = &access->image->texture;
    struct sampler sampler;

    const uint32_t *words = &wave->scalars[access->instr->src[AMD_SRC_SAMPLER]];
    if (wave->group->worker.records_state) {
        profile_descriptor("SQ_IMG_SAMP_WORD", words, SQ_IMG_SAMP_WORDS);
        profile_descriptor("SQ_IMG_RSRC_WORD", &wave->scalars[access->instr->src[AMD_SRC_BASE]],
                           SQ_IMG_RSRC_WORDS);
    }

    if (!amd_decode_sampler(&access->port, words, access->image, wave->group->border_colors,
                            &sampler))
        return false;
    sampler.unnormalized |= access->instr->image.unorm;

    struct sample_request request = take_sample_request(access);
    if (access->flags & AMD_IMAGE_QUERY_LOD) {
        registers->type = TEXEL_FLOAT;
        texture_query_lod(texture, &sampler, &request, &access->values);
        return true;
    }
    if (!(access->flags & AMD_IMAGE_GATHER))
        return texture_sample(&access->port, texture, &sampler, &request, &access->values);

    unsigned channel = lowest_bit(registers->channels);
    registers->channels = TEXEL_ALL_CHANNELS;
    return texture_gather(&access->port, texture, &sampler, &request, channel, &access->values);
}

/* Without a sampler */

static void query_size(struct image_access *access)
{
    const uint32_t *levels = take_address(access, access->instr->image.a16);

    for (unsigned lane = 0; lane < access->transfer.count; lane++) {
        union texel_value size = texture_query_size(&access->image->texture, levels[lane]);
        if (access->instr->image.dim == AMD_DIM_1D_ARRAY)
            size.u[1] = size.u[2];
        texel_set_lane(&access->values, lane, size);
    }
}

/* The size of the texel that an atomic updates. */
static unsigned atomic_dwords(const struct step *step)
{
    bool compares = step_info(step)->atomic == AMD_ATOMIC_CMPSWAP;
    return MAX(count_bits(step->instr.image.dmask) >> compares, 1);
}

static bool update(struct image_access *access, const struct texel_request *request,
                   struct texel_registers *registers)
{
    const struct transfer *transfer = &access->transfer;
    unsigned dwords = atomic_dwords(transfer->step);

    read_texels(transfer, *registers, &access->values);
    for (unsigned lane = 0; lane < transfer->count && dwords == 1; lane++)
        access->values.channels[2][lane] = access->values.channels[1][lane];

    registers->channels = low_bits(dwords);
    return texture_atomic(&access->port, &access->image->texture, request,
                          atomic_update_of(transfer, 4 * dwords), &access->values);
}

static bool access_texels(struct image_access *access, struct texel_registers *registers)
{
    const struct step *step = access->transfer.step;
    const struct texture *texture = &access->image->texture;
    const uint32_t *rows[4] = {0};

    take_coordinates(access, rows);
    struct texel_request request = {
        .lanes = access->transfer.exec,
        .coordinates = {rows[0], rows[1], rows[2]},
        .sample = rows[3],
        .level =
            access->flags & AMD_IMAGE_LOD ? take_address(access, access->instr->image.a16) : NULL,
    };

    if (step_has(step, AMD_OP_ATOMIC))
        return update(access, &request, registers);
    if (step_has(step, AMD_OP_LOAD))
        return texture_load(&access->port, texture, &request, &access->values);

    read_texels(&access->transfer, *registers, &access->values);
    return texture_store(&access->port, texture, &request, &access->values);
}

static bool execute(struct image_access *access)
{
    const struct amd_instr *instr = access->instr;
    const struct step *step = access->transfer.step;
    struct wave *wave = access->transfer.wave;

    access->image = amd_decode_image(&wave->scalars[instr->src[AMD_SRC_BASE]], access->port.fault);
    if (!access->image)
        return false;

    struct texel_registers registers = {
        .channels = MAX(instr->image.dmask, 1),
        .are_halves = instr->image.d16,
        .type = access->image->texture.format.type,
    };
    if (access->flags & AMD_IMAGE_SIZE)
        query_size(access);
    else if (!(access->has_sampler ? sample : access_texels)(access, &registers))
        return false;

    if (step->dst_dwords)
        write_texels(&access->transfer, registers, &access->values);
    return true;
}

static const struct step *run_image(struct wave *wave, const struct step *step)
{
    struct image_access access;

    access.staged_count = 0;
    access.next_half = 0;
    access.transfer = transfer_begin(wave, step);
    access.instr = &step->instr;
    access.flags = step_info(step)->image;
    access.has_sampler = step_info(step)->source_count > AMD_SRC_SAMPLER;
    access.port = texel_port(&access.transfer);

    if (access.transfer.exec && !execute(&access))
        wave_abort(wave);
    return transfer_end(&access.transfer);
}

void image_prepare(struct step *step)
{
    step->run = run_image;
    if (step->instr.image.tfe)
        step_refuse(step, "unknown-instruction", "the model has no sparse images");
    else if (step_has(step, AMD_OP_ATOMIC) && atomic_dwords(step) > 2)
        step_refuse(step, "unknown-operand", "the dmask of an atomic asks for more than 64 bits");
}

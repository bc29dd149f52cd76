/* BC6H and BC7, which cut a block into up to three subsets, each with two end points. */
#include "model/sampler/compressed.h"

enum {
    PARTITION_COUNT = 64,
    WEIGHT_ONE = 64,
    HALF_SIGN = 0x8000,

    /* Where the end points of a BC6H block stop, in bits */
    BC6_ONE_SUBSET_END = 65,
    BC6_TWO_SUBSETS_END = 77,
};

struct partition {
    uint32_t subsets; /* Two bits for each texel */

    /* The first texel of a subset has an index that lacks its top bit. Subset 0's is texel 0. */
    uint8_t anchors[2];
};

/* The partitions that the formats define, for two subsets and for three */
static const struct partition partitions[2][PARTITION_COUNT] = {
    {{0x50505050, {15, 0}}, {0x40404040, {15, 0}}, {0x54545454, {15, 0}}, {0x54505040, {15, 0}},
     {0x50404000, {15, 0}}, {0x55545450, {15, 0}}, {0x55545040, {15, 0}}, {0x54504000, {15, 0}},
     {0x50400000, {15, 0}}, {0x55555450, {15, 0}}, {0x55544000, {15, 0}}, {0x54400000, {15, 0}},
     {0x55555440, {15, 0}}, {0x55550000, {15, 0}}, {0x55555500, {15, 0}}, {0x55000000, {15, 0}},
     {0x55150100, {15, 0}}, {0x00004054, {2, 0}},  {0x15010000, {8, 0}},  {0x00405054, {2, 0}},
     {0x00004050, {2, 0}},  {0x15050100, {8, 0}},  {0x05010000, {8, 0}},  {0x40505054, {15, 0}},
     {0x00404050, {2, 0}},  {0x05010100, {8, 0}},  {0x14141414, {2, 0}},  {0x05141450, {2, 0}},
     {0x01155440, {8, 0}},  {0x00555500, {8, 0}},  {0x15014054, {2, 0}},  {0x05414150, {2, 0}},
     {0x44444444, {15, 0}}, {0x55005500, {15, 0}}, {0x11441144, {6, 0}},  {0x05055050, {8, 0}},
     {0x05500550, {2, 0}},  {0x11114444, {8, 0}},  {0x41144114, {15, 0}}, {0x44111144, {15, 0}},
     {0x15055054, {2, 0}},  {0x01055040, {8, 0}},  {0x05041050, {2, 0}},  {0x05455150, {2, 0}},
     {0x14414114, {2, 0}},  {0x50050550, {15, 0}}, {0x41411414, {15, 0}}, {0x00141400, {6, 0}},
     {0x00041504, {6, 0}},  {0x00105410, {2, 0}},  {0x10541000, {6, 0}},  {0x04150400, {8, 0}},
     {0x50410514, {15, 0}}, {0x41051450, {15, 0}}, {0x05415014, {2, 0}},  {0x14054150, {2, 0}},
     {0x41050514, {15, 0}}, {0x41505014, {15, 0}}, {0x40011554, {15, 0}}, {0x54150140, {15, 0}},
     {0x50505500, {15, 0}}, {0x00555050, {2, 0}},  {0x15151010, {2, 0}},  {0x54540404, {15, 0}}},
    {{0xaa685050, {3, 15}}, {0x6a5a5040, {3, 8}},   {0x5a5a4200, {15, 8}},  {0x5450a0a8, {15, 3}},
     {0xa5a50000, {8, 15}}, {0xa0a05050, {3, 15}},  {0x5555a0a0, {15, 3}},  {0x5a5a5050, {15, 8}},
     {0xaa550000, {8, 15}}, {0xaa555500, {8, 15}},  {0xaaaa5500, {6, 15}},  {0x90909090, {6, 15}},
     {0x94949494, {6, 15}}, {0xa4a4a4a4, {5, 15}},  {0xa9a59450, {3, 15}},  {0x2a0a4250, {3, 8}},
     {0xa5945040, {3, 15}}, {0x0a425054, {3, 8}},   {0xa5a5a500, {8, 15}},  {0x55a0a0a0, {15, 3}},
     {0xa8a85454, {3, 15}}, {0x6a6a4040, {3, 8}},   {0xa4a45000, {6, 15}},  {0x1a1a0500, {10, 8}},
     {0x0050a4a4, {5, 3}},  {0xaaa59090, {8, 15}},  {0x14696914, {8, 6}},   {0x69691400, {6, 10}},
     {0xa08585a0, {8, 15}}, {0xaa821414, {5, 15}},  {0x50a4a450, {15, 10}}, {0x6a5a0200, {15, 8}},
     {0xa9a58000, {8, 15}}, {0x5090a0a8, {15, 3}},  {0xa8a09050, {3, 15}},  {0x24242424, {5, 10}},
     {0x00aa5500, {6, 10}}, {0x24924924, {10, 8}},  {0x24499224, {8, 9}},   {0x50a50a50, {15, 10}},
     {0x500aa550, {15, 6}}, {0xaaaa4444, {3, 15}},  {0x66660000, {15, 8}},  {0xa5a0a5a0, {5, 15}},
     {0x50a050a0, {15, 3}}, {0x69286928, {15, 6}},  {0x44aaaa44, {15, 6}},  {0x66666600, {15, 8}},
     {0xaa444444, {3, 15}}, {0x54a854a8, {15, 3}},  {0x95809580, {5, 15}},  {0x96969600, {5, 15}},
     {0xa85454a8, {5, 15}}, {0x80959580, {8, 15}},  {0xaa141414, {5, 15}},  {0x96960000, {10, 15}},
     {0xaaaa1414, {5, 15}}, {0xa05050a0, {10, 15}}, {0xa0a5a5a0, {8, 15}},  {0x96000000, {13, 15}},
     {0x40804080, {15, 3}}, {0xa9a8a9a8, {12, 15}}, {0xaaaaaa44, {3, 15}},  {0x2a4a5254, {3, 8}}}};

static const struct partition whole_block;

struct bit_reader {
    uint64_t words[2];
    unsigned position;
};

static uint32_t read_bits(struct bit_reader *reader, unsigned count)
{
    unsigned word = reader->position / 64 % 2;
    unsigned shift = reader->position % 64;
    uint64_t bits = reader->words[word] >> shift;

    if (shift + count > 64)
        bits |= reader->words[1] << (64 - shift);
    reader->position += count;
    return bits & low_bits(count);
}

/* The share of the second end point in a texel. Leaves the reader after all 16 indices. */
static unsigned read_weight(struct bit_reader *reader, const struct partition *partition,
                            unsigned index_bits, unsigned texel)
{
    unsigned start = reader->position + texel * index_bits - (texel > 0);
    unsigned end = reader->position + BLOCK_TEXELS * index_bits - 1;
    bool is_anchor = texel == 0;

    for (unsigned i = 0; i < 2 && partition->anchors[i]; i++) {
        start -= partition->anchors[i] < texel;
        is_anchor |= partition->anchors[i] == texel;
        end--;
    }

    reader->position = start;
    unsigned index = read_bits(reader, index_bits - is_anchor);
    unsigned largest = low_bits(index_bits);

    reader->position = end;
    return (index * WEIGHT_ONE + largest / 2) / largest;
}

static int32_t interpolate(int32_t first, int32_t second, unsigned weight)
{
    return (first * (int32_t)(WEIGHT_ONE - weight) + second * (int32_t)weight + WEIGHT_ONE / 2) >>
           6;
}

/* BC7 */

/* All but the first are numbers of bits. */
struct bc7_mode {
    uint8_t subsets;
    uint8_t partition;
    uint8_t rotation;
    uint8_t index_choice;
    uint8_t color;
    uint8_t alpha;
    uint8_t low_bits; /* For each subset: one for each end point, one for both, or none. */
    uint8_t index;
    uint8_t second_index;
};

static const struct bc7_mode bc7_modes[] = {
    {3, 4, 0, 0, 4, 0, 2, 3, 0}, {2, 6, 0, 0, 6, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 2, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 2, 4, 0}, {2, 6, 0, 0, 5, 5, 2, 2, 0},
};

/* Reads a subset's end points as bytes, and leaves the reader after those of all subsets. */
static void read_bc7_ends(struct bit_reader *reader, const struct bc7_mode *mode, unsigned subset,
                          int32_t ends[2][4])
{
    unsigned start = reader->position;
    unsigned low_start = start + mode->subsets * 2 * (3 * mode->color + mode->alpha);

    for (unsigned end = 0; end < 2; end++) {
        reader->position = low_start + subset * mode->low_bits + (mode->low_bits == 2 ? end : 0);
        unsigned low_count = mode->low_bits > 0;
        unsigned low = read_bits(reader, low_count);

        for (unsigned channel = 0; channel < 4; channel++) {
            unsigned bits = channel < 3 ? mode->color : mode->alpha;

            reader->position =
                start + channel * mode->subsets * 2 * mode->color + (subset * 2 + end) * bits;
            unsigned value = read_bits(reader, bits) << low_count | low;
            ends[end][channel] = bits ? widen_to_byte(value, bits + low_count) : UINT8_MAX;
        }
    }
    reader->position = low_start + mode->subsets * mode->low_bits;
}

union texel_value bc7_fields(const uint8_t *block, unsigned texel)
{
    union texel_value fields = {0};
    if (!block[0])
        return fields;

    struct bit_reader reader = {.position = lowest_bit(block[0]) + 1};
    const struct bc7_mode *mode = &bc7_modes[lowest_bit(block[0])];
    memcpy(reader.words, block, sizeof(reader.words));

    unsigned number = read_bits(&reader, mode->partition);
    unsigned rotation = read_bits(&reader, mode->rotation);
    unsigned index_choice = read_bits(&reader, mode->index_choice);
    const struct partition *partition =
        mode->subsets > 1 ? &partitions[mode->subsets - 2][number] : &whole_block;

    int32_t ends[2][4];
    read_bc7_ends(&reader, mode, partition->subsets >> 2 * texel & 3, ends);

    unsigned weights[2];
    weights[0] = read_weight(&reader, partition, mode->index, texel);
    weights[1] = mode->second_index ? read_weight(&reader, partition, mode->second_index, texel)
                                    : weights[0];

    for (unsigned channel = 0; channel < 4; channel++) {
        unsigned place = channel;
        if (rotation && (channel == 3 || channel == rotation - 1))
            place ^= 3 ^ (rotation - 1);

        fields.i[place] =
            interpolate(ends[0][channel], ends[1][channel], weights[(channel == 3) ^ index_choice]);
    }
    return fields;
}

/* BC6H */

/* The channels of the four end points */
enum {
    R0,
    G0,
    B0,
    R1,
    G1,
    B1,
    R2,
    G2,
    B2,
    R3,
    G3,
    B3,
    BC6_END_VALUES
};

/* Bits of an end point's channel, from the first stored to the last. */
struct bit_run {
    uint8_t value;
    uint8_t first_bit;
    uint8_t last_bit;
};

struct bc6_mode {
    uint8_t code;
    uint8_t base_bits;
    uint8_t delta_bits[3]; /* Zeros if the other end points are not relative to the first */
    struct bit_run runs[23];
};

#define BIT(value, bit) \
    {                   \
        value, bit, bit \
    }
#define LOW(value, count)   \
    {                       \
        value, 0, (count)-1 \
    }
#define BASE_10 LOW(R0, 10), LOW(G0, 10), LOW(B0, 10)

// clang-format off
static const struct bc6_mode bc6_modes[] = {
    {0x00, 10, {5, 5, 5},
     {BIT(G2, 4), BIT(B2, 4), BIT(B3, 4), BASE_10, LOW(R1, 5), BIT(G3, 4), LOW(G2, 4), LOW(G1, 5),
      BIT(B3, 0), LOW(G3, 4), LOW(B1, 5), BIT(B3, 1), LOW(B2, 4), LOW(R2, 5), BIT(B3, 2),
      LOW(R3, 5), BIT(B3, 3)}},
    {0x01, 7, {6, 6, 6},
     {BIT(G2, 5), {G3, 4, 5}, LOW(R0, 7), LOW(B3, 2), BIT(B2, 4), LOW(G0, 7), BIT(B2, 5),
      BIT(B3, 2), BIT(G2, 4), LOW(B0, 7), BIT(B3, 3), {B3, 5, 4}, LOW(R1, 6), LOW(G2, 4),
      LOW(G1, 6), LOW(G3, 4), LOW(B1, 6), LOW(B2, 4), LOW(R2, 6), LOW(R3, 6)}},
    {0x02, 11, {5, 4, 4},
     {BASE_10, LOW(R1, 5), BIT(R0, 10), LOW(G2, 4), LOW(G1, 4), BIT(G0, 10), BIT(B3, 0), LOW(G3, 4),
      LOW(B1, 4), BIT(B0, 10), BIT(B3, 1), LOW(B2, 4), LOW(R2, 5), BIT(B3, 2), LOW(R3, 5),
      BIT(B3, 3)}},
    {0x06, 11, {4, 5, 4},
     {BASE_10, LOW(R1, 4), BIT(R0, 10), BIT(G3, 4), LOW(G2, 4), LOW(G1, 5), BIT(G0, 10), LOW(G3, 4),
      LOW(B1, 4), BIT(B0, 10), BIT(B3, 1), LOW(B2, 4), LOW(R2, 4), BIT(B3, 0), BIT(B3, 2),
      LOW(R3, 4), BIT(G2, 4), BIT(B3, 3)}},
    {0x0a, 11, {4, 4, 5},
     {BASE_10, LOW(R1, 4), BIT(R0, 10), BIT(B2, 4), LOW(G2, 4), LOW(G1, 4), BIT(G0, 10), BIT(B3, 0),
      LOW(G3, 4), LOW(B1, 5), BIT(B0, 10), LOW(B2, 4), LOW(R2, 4), {B3, 1, 2}, LOW(R3, 4),
      {B3, 4, 3}}},
    {0x0e, 9, {5, 5, 5},
     {LOW(R0, 9), BIT(B2, 4), LOW(G0, 9), BIT(G2, 4), LOW(B0, 9), BIT(B3, 4), LOW(R1, 5),
      BIT(G3, 4), LOW(G2, 4), LOW(G1, 5), BIT(B3, 0), LOW(G3, 4), LOW(B1, 5), BIT(B3, 1),
      LOW(B2, 4), LOW(R2, 5), BIT(B3, 2), LOW(R3, 5), BIT(B3, 3)}},
    {0x12, 8, {6, 5, 5},
     {LOW(R0, 8), BIT(G3, 4), BIT(B2, 4), LOW(G0, 8), BIT(B3, 2), BIT(G2, 4), LOW(B0, 8),
      {B3, 3, 4}, LOW(R1, 6), LOW(G2, 4), LOW(G1, 5), BIT(B3, 0), LOW(G3, 4), LOW(B1, 5),
      BIT(B3, 1), LOW(B2, 4), LOW(R2, 6), LOW(R3, 6)}},
    {0x16, 8, {5, 6, 5},
     {LOW(R0, 8), BIT(B3, 0), BIT(B2, 4), LOW(G0, 8), {G2, 5, 4}, LOW(B0, 8), BIT(G3, 5),
      BIT(B3, 4), LOW(R1, 5), BIT(G3, 4), LOW(G2, 4), LOW(G1, 6), LOW(G3, 4), LOW(B1, 5),
      BIT(B3, 1), LOW(B2, 4), LOW(R2, 5), BIT(B3, 2), LOW(R3, 5), BIT(B3, 3)}},
    {0x1a, 8, {5, 5, 6},
     {LOW(R0, 8), BIT(B3, 1), BIT(B2, 4), LOW(G0, 8), BIT(B2, 5), BIT(G2, 4), LOW(B0, 8),
      {B3, 5, 4}, LOW(R1, 5), BIT(G3, 4), LOW(G2, 4), LOW(G1, 5), BIT(B3, 0), LOW(G3, 4),
      LOW(B1, 6), LOW(B2, 4), LOW(R2, 5), BIT(B3, 2), LOW(R3, 5), BIT(B3, 3)}},
    {0x1e, 6, {0},
     {LOW(R0, 6), BIT(G3, 4), LOW(B3, 2), BIT(B2, 4), LOW(G0, 6), BIT(G2, 5), BIT(B2, 5),
      BIT(B3, 2), BIT(G2, 4), LOW(B0, 6), BIT(G3, 5), BIT(B3, 3), {B3, 5, 4}, LOW(R1, 6),
      LOW(G2, 4), LOW(G1, 6), LOW(G3, 4), LOW(B1, 6), LOW(B2, 4), LOW(R2, 6), LOW(R3, 6)}},
    {0x03, 10, {0}, {BASE_10, LOW(R1, 10), LOW(G1, 10), LOW(B1, 10)}},
    {0x07, 11, {9, 9, 9},
     {BASE_10, LOW(R1, 9), BIT(R0, 10), LOW(G1, 9), BIT(G0, 10), LOW(B1, 9), BIT(B0, 10)}},
    {0x0b, 12, {8, 8, 8},
     {BASE_10, LOW(R1, 8), {R0, 11, 10}, LOW(G1, 8), {G0, 11, 10}, LOW(B1, 8), {B0, 11, 10}}},
    {0x0f, 16, {4, 4, 4},
     {BASE_10, LOW(R1, 4), {R0, 15, 10}, LOW(G1, 4), {G0, 15, 10}, LOW(B1, 4), {B0, 15, 10}}},
};
// clang-format on

/* NULL for a reserved mode. */
static const struct bc6_mode *read_bc6_mode(struct bit_reader *reader)
{
    unsigned code = read_bits(reader, 2);
    if (code >= 2)
        code |= read_bits(reader, 3) << 2;

    for (size_t i = 0; i < ARRAY_LENGTH(bc6_modes); i++) {
        if (bc6_modes[i].code == code)
            return &bc6_modes[i];
    }
    return NULL;
}

static void read_bc6_ends(struct bit_reader *reader, const struct bc6_mode *mode, unsigned end_bit,
                          uint32_t values[BC6_END_VALUES])
{
    for (const struct bit_run *run = mode->runs; reader->position < end_bit; run++) {
        if (run->first_bit <= run->last_bit) {
            values[run->value] |= read_bits(reader, run->last_bit - run->first_bit + 1)
                                  << run->first_bit;
            continue;
        }
        for (unsigned bit = run->first_bit; bit >= run->last_bit; bit--)
            values[run->value] |= read_bits(reader, 1) << bit;
    }
}

/* An end point's channel, stretched to 16 bits. */
static int32_t bc6_end(const struct bc6_mode *mode, const uint32_t *values, unsigned end,
                       unsigned channel, bool is_signed)
{
    unsigned bits = mode->base_bits;
    uint32_t code = values[end * 3 + channel];

    if (end && mode->delta_bits[0])
        code = (values[channel] + sign_extend(code, mode->delta_bits[channel])) & low_bits(bits);

    int32_t value = is_signed ? (int32_t)sign_extend(code, bits) : (int32_t)code;
    if (!value || bits == 16)
        return value;

    uint32_t size = value < 0 ? -value : value;
    uint32_t stretched = size >= low_bits(bits - is_signed) ? low_bits(16 - is_signed)
                                                            : (2 * size + 1) << (15 - bits);
    return value < 0 ? -(int32_t)stretched : (int32_t)stretched;
}

union texel_value bc6_fields(const uint8_t *block, unsigned texel, bool is_signed)
{
    union texel_value fields = {0};
    struct bit_reader reader = {0};
    memcpy(reader.words, block, sizeof(reader.words));

    const struct bc6_mode *mode = read_bc6_mode(&reader);
    if (!mode)
        return fields;

    bool has_subsets = (mode->code & 3) != 3;
    uint32_t values[BC6_END_VALUES] = {0};
    read_bc6_ends(&reader, mode, has_subsets ? BC6_TWO_SUBSETS_END : BC6_ONE_SUBSET_END, values);

    const struct partition *partition =
        has_subsets ? &partitions[0][read_bits(&reader, 5)] : &whole_block;
    unsigned first = 2 * (partition->subsets >> 2 * texel & 3);
    unsigned weight = read_weight(&reader, partition, has_subsets ? 3 : 4, texel);

    for (unsigned channel = 0; channel < 3; channel++) {
        int32_t value = interpolate(bc6_end(mode, values, first, channel, is_signed),
                                    bc6_end(mode, values, first + 1, channel, is_signed), weight);

        /* The scale makes the largest value the largest finite half. */
        uint32_t size = (uint32_t)(value < 0 ? -value : value) * 31 >> (6 - is_signed);
        fields.u[channel] = size | (value < 0 && size ? HALF_SIGN : 0);
    }
    return fields;
}

/* Words that are put together from bytes of others, by shifts, masks and `or`. */
#include "compiler/ir/match.h"

#define WORD_BYTES 4
#define MAX_DEPTH 4

struct byte {
    ir_value value; /* IR_NONE for a zero */
    unsigned index;
};

struct bytes {
    struct byte at[WORD_BYTES];
    unsigned replaced; /* how many instructions would make them otherwise */
};

static struct bytes own_bytes(const struct ir_matcher *m, ir_value value)
{
    struct bytes bytes = {0};
    for (unsigned i = 0; i < ir_at(m->shader, value)->bits / 8U; i++)
        bytes.at[i] = (struct byte){value, i};
    return bytes;
}

/* `count` bytes from byte `from` on, moved to byte `to`, with zeros around them. */
static struct bytes move_bytes(struct bytes bytes, unsigned from, unsigned count, unsigned to)
{
    struct bytes moved = {.replaced = bytes.replaced};
    for (unsigned i = 0; i < count && to + i < WORD_BYTES; i++)
        moved.at[to + i] = bytes.at[from + i];
    return moved;
}

static bool overlay(struct bytes *bytes, struct bytes others)
{
    for (unsigned i = 0; i < WORD_BYTES; i++) {
        if (bytes->at[i].value && others.at[i].value)
            return false;
        if (others.at[i].value)
            bytes->at[i] = others.at[i];
    }

    bytes->replaced += others.replaced;
    return true;
}

static bool mask_bytes(struct bytes *bytes, uint32_t mask)
{
    for (unsigned i = 0; i < WORD_BYTES; i++) {
        uint8_t byte = mask >> 8 * i;
        if (byte && byte != UINT8_MAX)
            return false;
        if (!byte)
            bytes->at[i].value = IR_NONE;
    }
    return true;
}

static struct bytes find_bytes(const struct ir_matcher *m, ir_value value, unsigned depth);

static bool look_through(const struct ir_matcher *m, ir_value value, unsigned depth,
                         struct bytes *bytes)
{
    const struct ir_instr *def = ir_at(m->shader, value);
    unsigned size_B = def->bits / 8;
    struct ir_field field = ir_find_field(m, value, false);

    if (field.value != value) {
        if (field.is_signed || (field.offset | field.count) % 8)
            return false;
        *bytes =
            move_bytes(find_bytes(m, field.value, depth), field.offset / 8, field.count / 8, 0);
        return true;
    }

    if (def->op == IR_IOR || def->op == IR_PACK) {
        unsigned place = def->op == IR_PACK ? size_B / 2 : 0;
        *bytes = find_bytes(m, def->src[0], depth);
        return overlay(bytes, move_bytes(find_bytes(m, def->src[1], depth), 0, size_B, place));
    }

    if ((def->op != IR_ISHL && def->op != IR_IAND) || !ir_is_constant(m, def->src[1]))
        return false;

    uint32_t constant = ir_at(m->shader, def->src[1])->constant;
    *bytes = find_bytes(m, def->src[0], depth);
    if (def->op == IR_IAND)
        return mask_bytes(bytes, constant);
    if (constant % 8 || constant >= def->bits)
        return false;

    *bytes = move_bytes(*bytes, 0, size_B - constant / 8, constant / 8);
    return true;
}

static struct bytes find_bytes(const struct ir_matcher *m, ir_value value, unsigned depth)
{
    struct bytes bytes;
    const struct ir_instr *def = ir_at(m->shader, value);
    bool is_free = def->op == IR_TRUNC;

    if (!depth || (ir_uses(m, value) > 1 && !is_free) || !look_through(m, value, depth - 1, &bytes))
        return own_bytes(m, value);

    /* Narrow loads extend their results for free. */
    bytes.replaced +=
        !is_free && (def->op != IR_ZEXT || ir_at(m->shader, def->src[0])->op != IR_LOAD);
    return bytes;
}

bool ir_find_permutation(const struct ir_matcher *m, ir_value value, struct ir_permutation *found)
{
    struct bytes bytes;
    if (!look_through(m, value, MAX_DEPTH, &bytes))
        return false;

    *found = (struct ir_permutation){.replaced = bytes.replaced};
    for (unsigned i = 0; i < WORD_BYTES; i++) {
        struct byte byte = bytes.at[i];
        found->bytes[i] = IR_ZERO_BYTE;
        if (!byte.value)
            continue;

        unsigned place = found->sources[0] && found->sources[0] != byte.value;
        if (found->sources[place] && found->sources[place] != byte.value)
            return false;
        found->sources[place] = byte.value;
        found->bytes[i] = place * WORD_BYTES + byte.index;
    }
    return found->sources[0];
}

/* Words that are put together from bytes of others, by shifts, masks and `or`. One v_perm_b32 makes
 * any such word from two registers. */
#include "compiler/amd/select/selection.h"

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

static struct bytes own_bytes(const struct amd_selection *s, ir_value value)
{
    struct bytes bytes = {0};
    for (unsigned i = 0; i < amd_def(s, value)->bits / 8U; i++)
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

static struct bytes find_bytes(const struct amd_selection *s, ir_value value, unsigned depth);

static bool look_through(const struct amd_selection *s, ir_value value, unsigned depth,
                         struct bytes *bytes)
{
    const struct ir_instr *def = amd_def(s, value);
    unsigned size_B = def->bits / 8;
    struct amd_field field = amd_find_field(s, value, false);

    if (field.value != value) {
        if (field.is_signed || (field.offset | field.count) % 8)
            return false;
        *bytes =
            move_bytes(find_bytes(s, field.value, depth), field.offset / 8, field.count / 8, 0);
        return true;
    }

    if (def->op == IR_IOR || def->op == IR_PACK) {
        unsigned place = def->op == IR_PACK ? size_B / 2 : 0;
        *bytes = find_bytes(s, def->src[0], depth);
        return overlay(bytes, move_bytes(find_bytes(s, def->src[1], depth), 0, size_B, place));
    }

    if ((def->op != IR_ISHL && def->op != IR_IAND) || !amd_is_const(s, def->src[1]))
        return false;

    uint32_t constant = amd_def(s, def->src[1])->constant;
    *bytes = find_bytes(s, def->src[0], depth);
    if (def->op == IR_IAND)
        return mask_bytes(bytes, constant);
    if (constant % 8 || constant >= def->bits)
        return false;

    *bytes = move_bytes(*bytes, 0, size_B - constant / 8, constant / 8);
    return true;
}

static struct bytes find_bytes(const struct amd_selection *s, ir_value value, unsigned depth)
{
    struct bytes bytes;
    bool is_free = amd_def(s, value)->op == IR_TRUNC;

    if (!depth || (s->values[value].uses > 1 && !is_free) ||
        !look_through(s, value, depth - 1, &bytes))
        return own_bytes(s, value);

    /* An instruction that needs no code leaves its source's register as its value. */
    bytes.replaced += amd_value(s, value).value != amd_value(s, amd_def(s, value)->src[0]).value;
    return bytes;
}

static bool permute(struct amd_selection *s, const struct bytes *bytes)
{
    ir_value sources[2] = {IR_NONE, IR_NONE};
    uint32_t selectors = 0;

    for (unsigned i = 0; i < WORD_BYTES; i++) {
        struct byte byte = bytes->at[i];
        unsigned selector = AMD_PERM_ZERO;

        if (byte.value) {
            unsigned place = sources[0] && sources[0] != byte.value;
            if (sources[place] && sources[place] != byte.value)
                return false;
            sources[place] = byte.value;
            selector = place * AMD_PERM_FIRST_SOURCE + byte.index;
        }
        selectors |= selector << 8 * i;
    }
    if (!sources[0])
        return false;

    struct mach_operand first = amd_value(s, sources[1] ? sources[1] : sources[0]);
    amd_define(s, s->at,
               amd_valu(s, AMD_V_PERM_B32,
                        AMD_LIST(first, amd_value(s, sources[0]), mach_constant(selectors))));
    return true;
}

bool amd_select_permutation(struct amd_selection *s, const struct ir_instr *instr)
{
    struct bytes bytes;

    /* Another instruction can often take in one shift or mask, and needs no literal. */
    return instr->bits > 8 && look_through(s, s->at, MAX_DEPTH, &bytes) && bytes.replaced >= 2 &&
           permute(s, &bytes);
}

/* From the words of push buffers to methods. */
#include "model/nv/channel/state.h"

/* At the end of the stream it gives false with no fault. */
static bool next_word(struct channel *channel, uint32_t *word)
{
    struct parser *parser = &channel->state.parser;
    while (parser->push < parser->end && parser->position == parser->push->size_words) {
        parser->push++;
        parser->position = 0;
    }
    if (parser->push == parser->end)
        return false;

    parser->address = parser->push->address + parser->position++ * sizeof(*word);
    return front_end_fetch(&channel->front, ACCESS_READ_COHERENT, parser->address, word, 1);
}

static bool next_header(struct channel *channel)
{
    struct parser *parser = &channel->state.parser;
    if (!next_word(channel, &parser->header))
        return false;

    /* A word of zeros is a NOP. */
    uint32_t header = parser->header;
    parser->words_left = FIELD_GET(NV_DMA__METHOD_COUNT, header);
    if (!header)
        return true;

    if (FIELD_GET(NV_DMA__METHOD_SUBCHANNEL, header) < NV_SUBCHANNEL_COUNT) {
        switch (FIELD_GET(NV_DMA__SEC_OP, header)) {
        case NV_DMA__SEC_OP_IMMD_DATA_METHOD:
            parser->words_left = 1;
            return true;
        case NV_DMA__SEC_OP_INC_METHOD:
        case NV_DMA__SEC_OP_NON_INC_METHOD:
        case NV_DMA__SEC_OP_ONE_INC:
            return true;
        }
    }
    return fault_set(channel->front.fault, "unknown-packet", "the header is 0x%08x", header);
}

bool channel_next_method(struct channel *channel, struct method *method)
{
    struct parser *parser = &channel->state.parser;
    while (!parser->words_left) {
        if (!front_end_may_go_on(&channel->front) || !next_header(channel))
            return false;
    }

    uint32_t count = FIELD_GET(NV_DMA__METHOD_COUNT, parser->header);
    uint32_t operation = FIELD_GET(NV_DMA__SEC_OP, parser->header);
    uint32_t index = FIELD_GET(NV_DMA__METHOD_ADDRESS, parser->header);
    if (operation == NV_DMA__SEC_OP_INC_METHOD)
        index += count - parser->words_left;
    else if (operation == NV_DMA__SEC_OP_ONE_INC)
        index += parser->words_left < count;
    if (index >= METHOD_COUNT)
        return fault_set(channel->front.fault, "malformed-packet",
                         "the header 0x%08x runs past the last method", parser->header);

    parser->words_left--;
    *method = (struct method){
        .subchannel = FIELD_GET(NV_DMA__METHOD_SUBCHANNEL, parser->header),
        .address = index * sizeof(uint32_t),
        .value = count,
    };
    return operation == NV_DMA__SEC_OP_IMMD_DATA_METHOD || next_word(channel, &method->value) ||
           fault_set(channel->front.fault, "malformed-packet",
                     "the submission ends inside the header 0x%08x", parser->header);
}

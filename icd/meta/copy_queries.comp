#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 64) in;

layout(buffer_reference, buffer_reference_align = 4) buffer Words {
    uint at[];
};

layout(buffer_reference, buffer_reference_align = 8) buffer Longs {
    uint64_t at[];
};

// VkQueryResultFlagBits
const uint IS_64_BIT = 1;
const uint WITH_AVAILABILITY = 4;
const uint PARTIAL = 8;

// struct meta_query_copy, which ends with a struct query_layout
layout(push_constant) uniform Arguments {
    uint64_t queries;
    uint64_t destination;
    uint64_t stride_B;
    uint count;
    uint flags;
    uint value_count;
    uint query_B;
    uint begin_offsets_B[11];
    uint begin_to_end_B;
    uint part_count;
    uint part_stride_B;
};

void store_result(uint64_t results, uint index, uint64_t value)
{
    if ((flags & IS_64_BIT) != 0)
        Longs(results).at[index] = value;
    else
        Words(results).at[index] = uint(value);
}

uint64_t read_value(uint64_t query, uint index)
{
    uint64_t begin = query + begin_offsets_B[index];
    if (part_count == 0)
        return Longs(begin).at[0];

    uint64_t sum = 0;
    for (uint part = 0; part < part_count; part++, begin += part_stride_B)
        sum += Longs(begin + begin_to_end_B).at[0] - Longs(begin).at[0];
    return sum;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= count)
        return;

    uint64_t query = queries + uint64_t(index) * query_B;
    uint64_t results = destination + index * stride_B;
    uint is_available = Words(query).at[0];

    for (uint i = 0; i < value_count; i++) {
        if (is_available != 0)
            store_result(results, i, read_value(query, i));
        else if ((flags & PARTIAL) != 0)
            store_result(results, i, 0);
    }
    if ((flags & WITH_AVAILABILITY) != 0)
        store_result(results, value_count, is_available);
}

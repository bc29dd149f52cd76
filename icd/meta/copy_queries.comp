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

struct Timestamp {
    uint is_available;
    uint64_t ticks;
};

layout(buffer_reference, buffer_reference_align = 16) buffer Timestamps {
    Timestamp at[];
};

// struct meta_query_copy
layout(push_constant) uniform Arguments {
    Timestamps timestamps;
    uint64_t destination;
    uint64_t stride_B;
    uint count;
    uint is_64_bit;
    uint with_availability;
};

void store_result(uint64_t results, uint index, uint64_t value)
{
    if (is_64_bit != 0)
        Longs(results).at[index] = value;
    else
        Words(results).at[index] = uint(value);
}

void main()
{
    uint query = gl_GlobalInvocationID.x;
    if (query >= count)
        return;

    uint64_t results = destination + query * stride_B;
    uint is_available = timestamps.at[query].is_available;
    if (is_available != 0)
        store_result(results, 0, timestamps.at[query].ticks);
    if (with_availability != 0)
        store_result(results, 1, is_available);
}

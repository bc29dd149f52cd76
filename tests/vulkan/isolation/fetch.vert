#version 460

// Each draw has a slot of its own, for what its vertices are given.
layout(location = 0) in uvec4 given_by_vertex;
layout(location = 1) in uvec4 given_by_instance;

struct Fetched {
    uvec4 by_vertex;
    uvec4 by_instance;
    uint index_bits;
};

layout(binding = 0) buffer Slots { Fetched slots[]; };
layout(push_constant) uniform Arguments { uint slot; };

void main()
{
    slots[slot].by_vertex = given_by_vertex;
    slots[slot].by_instance = given_by_instance;
    atomicOr(slots[slot].index_bits, gl_VertexIndex);
    gl_PointSize = 1;
}

#version 460

const uint LANES = 256;
const uint TURNS = 4;

layout(local_size_x = LANES) in;

layout(binding = 0) restrict readonly buffer Source {
    uvec4 source[];
};

layout(binding = 1) restrict writeonly buffer Destination {
    uvec4 destination[];
};

void main()
{
    uint first = gl_WorkGroupID.x * LANES * TURNS + gl_LocalInvocationID.x;
    for (uint i = 0; i < TURNS; i++)
        destination[first + i * LANES] = source[first + i * LANES];
}

#version 460

// The array is too large for registers, and its index is not known until the shader runs.
layout(local_size_x = 64) in;

layout(binding = 0) buffer Values {
    uint values[];
};

layout(constant_id = 0) const uint length = 300;

void main()
{
    uint id = gl_GlobalInvocationID.x;
    uint multiples[length];
    for (uint i = 0; i < length; i++)
        multiples[i] = i * id;
    values[id] = multiples[values[id] % length] + 1;
}

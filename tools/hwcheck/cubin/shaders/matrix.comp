// A tiled product of two matrices of 32 by 32. They hold small integers, so nothing is rounded.
#version 450

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer Input { uint inputs[]; };
layout(binding = 1) buffer Output { uint outputs[]; };

const uint SIZE = 32;
const uint TILE = 16;

shared float left[TILE][TILE];
shared float right[TILE][TILE];

float element(uint matrix, uint row, uint column)
{
    return float(inputs[(matrix * SIZE + row) * SIZE + column] & 0xff);
}

void main()
{
    uvec2 own = gl_LocalInvocationID.xy;
    uint row = gl_WorkGroupID.x / 2 * TILE + own.y;
    uint column = gl_WorkGroupID.x % 2 * TILE + own.x;
    float sum = 0;

    for (uint start = 0; start < SIZE; start += TILE) {
        left[own.y][own.x] = element(0, row, start + own.x);
        right[own.y][own.x] = element(1, start + own.y, column);
        barrier();

        for (uint i = 0; i < TILE; i++)
            sum += left[own.y][i] * right[i][own.x];
        barrier();
    }

    outputs[row * SIZE + column] = floatBitsToUint(sum);
}

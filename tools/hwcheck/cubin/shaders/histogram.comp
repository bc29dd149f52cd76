// Contended atomics, a constant table, a private array too large for registers, and fences.
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint inputs[]; };
layout(binding = 1) buffer Output { uint outputs[]; };

const uint BINS = 64;
const uint weights[8] = {2, 3, 5, 7, 11, 13, 17, 19};

shared uint bins[BINS];

void main()
{
    uint own = gl_LocalInvocationID.x;
    uint counts[BINS];
    for (uint i = 0; i < BINS; i++)
        counts[i] = 0;

    bins[own] = 0;
    barrier();

    for (uint i = 0; i < 32; i++) {
        uint word = inputs[i * 256 + gl_GlobalInvocationID.x];
        counts[word % BINS]++;
        atomicAdd(bins[word % BINS], weights[word >> 29]);
    }
    barrier();

    atomicAdd(outputs[own], bins[own]);
    memoryBarrierBuffer();
    outputs[BINS + gl_GlobalInvocationID.x] = counts[own];
}

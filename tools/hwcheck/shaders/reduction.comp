#version 460

// Each workgroup sums its part of the words.
const uint LANES = 256;
const uint TURNS = 16;

layout(local_size_x = LANES) in;

layout(binding = 0) restrict readonly buffer Words {
    uvec4 words[];
};

layout(binding = 1) restrict writeonly buffer Sums {
    uint sums[];
};

shared uint partial[LANES];

void main()
{
    uint lane = gl_LocalInvocationID.x;
    uvec4 sum = uvec4(0);
    for (uint i = 0; i < TURNS; i++)
        sum += words[(gl_WorkGroupID.x * TURNS + i) * LANES + lane];
    partial[lane] = sum.x + sum.y + sum.z + sum.w;

    for (uint width = LANES / 2; width > 0; width /= 2) {
        barrier();
        if (lane < width)
            partial[lane] += partial[lane + width];
    }

    if (lane == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}

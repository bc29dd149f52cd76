#version 460

// The first dispatch numbers the samples of a pixel, and the second fetches them.
layout(local_size_x = 8) in;

layout(binding = 0) buffer Results {
    uint is_second;
    uint values[];
};
layout(binding = 1, r32ui) uniform uimage2DMS stored;
layout(binding = 2) uniform usampler2DMS fetched;

void main()
{
    int number = int(gl_LocalInvocationID.x);
    if (is_second == 0)
        imageStore(stored, ivec2(2, 1), number, uvec4(100 * imageSamples(stored) + number));
    else
        values[number] = texelFetch(fetched, ivec2(2, 1), number).x;
}

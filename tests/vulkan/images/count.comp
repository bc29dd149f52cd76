#version 460

// Each invocation adds to a texel of a row that is longer than the image.
layout(local_size_x = 64) in;

layout(binding = 0) buffer Results { ivec3 size; };
layout(binding = 1, r32ui) uniform uimage3D volume;

void main()
{
    int column = int(gl_LocalInvocationID.x % 8);
    imageAtomicAdd(volume, ivec3(column, 1, 2), column + 1);
    size = imageSize(volume);
}

#version 460

layout(local_size_x = 4) in;

layout(binding = 0) buffer Results { int sizes[2]; };
layout(binding = 1) uniform samplerBuffer source;
layout(binding = 2, rgba16f) uniform writeonly imageBuffer destination;

void main()
{
    int index = int(gl_LocalInvocationID.x);
    imageStore(destination, index, texelFetch(source, index));
    sizes = int[](textureSize(source), imageSize(destination));
}

#version 460

// Scoria cannot compile this.
layout(local_size_x = 1) in;

layout(binding = 0, r32ui) uniform uimage2D picture;

void main()
{
    imageStore(picture, ivec2(0), uvec4(1));
}

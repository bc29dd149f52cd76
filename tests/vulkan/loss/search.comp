#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 1) in;

layout(buffer_reference) buffer Words { uint words[]; };
layout(push_constant) uniform Arguments { Words next; Words result; };

void main()
{
    uint node = 0;
    while (next.words[node] != ~0u) node = next.words[node];
    result.words[0] = node;
}

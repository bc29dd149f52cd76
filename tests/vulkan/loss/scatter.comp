#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;

layout(buffer_reference) buffer Words { uint words[]; };
layout(push_constant) uniform Arguments { Words from; Words to; uint stride; };

uint twice(uint value)
{
    return 2 * value;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint value = from.words[i];
    to.words[i * stride] = twice(value);
}

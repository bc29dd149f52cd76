#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference) buffer Color { vec4 value; };
layout(location = 0) out vec4 color;

void main()
{
    color = Color(uvec2(16 * uint(gl_FragCoord.x), 0)).value;
}

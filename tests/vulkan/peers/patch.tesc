#version 460

layout(vertices = 3) out;
layout(location = 0) in vec4 given_color[];
layout(location = 0) patch out vec4 color;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    color = given_color[0];
    gl_TessLevelOuter = float[](2, 3, 4, 1);
    gl_TessLevelInner = float[](3, 1);
}

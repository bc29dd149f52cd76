#version 460

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec4 given_color;

layout(location = 0) out vec4 color;

const vec2 canvas = vec2(8, 4);

void main()
{
    gl_Position = vec4(pixel / canvas * 2 - 1, 0, 1);
    gl_PointSize = 1;
    color = given_color;
}

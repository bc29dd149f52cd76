#version 460

layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) patch in vec4 given_color;
layout(location = 0) out vec4 color;

void main()
{
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) *
                  gl_TessCoord;
    color = given_color;
}

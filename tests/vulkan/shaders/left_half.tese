#version 460

// Squeezes the canvas into its left half.
layout(triangles) in;
layout(location = 0) patch in vec4 given_color;
layout(location = 0) out vec4 color;

void main()
{
    mat3x4 corners = {gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position};
    gl_Position = corners * gl_TessCoord;
    gl_Position.x = (gl_Position.x - 1) / 2;
    color = given_color;
}

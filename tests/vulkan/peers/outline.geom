#version 460

layout(triangles) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) in vec4 given_color[];
layout(location = 0) out vec4 color;

void main()
{
    for (int i = 0; i < 4; i++) {
        gl_Position = gl_in[i % 3].gl_Position;
        gl_ClipDistance[0] = gl_Position.x;
        color = given_color[i % 3];
        EmitVertex();
    }
}

#version 460

// Covers the canvas. Its red is 1, after a way through an array that is too large for registers.
layout(location = 0) out vec4 color;

void main()
{
    int squares[256];
    for (int i = 0; i < 256; i++)
        squares[(i + gl_VertexIndex) % 256] = i * i;

    gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
    color = vec4(squares[gl_VertexIndex + 7] == 49, 0, 0, 1);
}

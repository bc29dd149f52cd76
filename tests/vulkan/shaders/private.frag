#version 460

// Adds green in every third column, from an array that is too large for registers.
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

void main()
{
    int column = int(gl_FragCoord.x);
    int values[256];
    for (int i = 0; i < 256; i++)
        values[(i + column) % 256] = i;

    result = color + vec4(0, values[2 * column] % 3 == 0, 0, 0);
}

#version 460

// The second invocation draws the triangle half a canvas to the right, with red and green swapped.
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 given_color[];
layout(location = 0) out vec4 color;

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position + vec4(gl_InvocationID, 0, 0, 0);
        color = gl_InvocationID == 0 ? given_color[i] : given_color[i].grba;
        EmitVertex();
    }
}

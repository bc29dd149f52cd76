#version 460

// The patch's colour is that of its last vertex, which another invocation has to hand over.
layout(vertices = 3) out;
layout(location = 0) in vec4 given_color[];
layout(location = 0) patch out vec4 color;
layout(location = 1) out vec4 vertex_color[];

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    vertex_color[gl_InvocationID] = given_color[gl_InvocationID];
    barrier();

    if (gl_InvocationID == 0) {
        color = vertex_color[2];
        gl_TessLevelOuter = float[](2, 2, 2, 0);
        gl_TessLevelInner = float[](2, 0);
    }
}

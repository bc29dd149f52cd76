#version 460
#extension GL_EXT_multiview : require

// struct box. Each view is moved one box to the right, as each instance is.
layout(push_constant) uniform Box {
    vec2 corner;
    vec2 size;
    uint texel;
    float depth;
};

layout(location = 0) out vec4 color;

const vec2 canvas = vec2(8, 4);
const vec2 corners[] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};

void main()
{
    vec2 boxes = corners[gl_VertexIndex % 6] + vec2(gl_InstanceIndex + gl_ViewIndex, gl_DrawID);
    gl_Position = vec4((corner + boxes * size) / canvas * 2 - 1, depth, 1);
    color = unpackUnorm4x8(texel);
}

#version 460
#extension GL_NV_compute_shader_derivatives : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(derivative_group_quadsNV) in;

layout(binding = 0) buffer Results {
    uvec2 slopes[];
};

void main()
{
    vec2 place = gl_LocalInvocationID.xy;
    float height = place.x * place.x + 100 * place.y * place.y;
    slopes[gl_LocalInvocationIndex] = uvec2(dFdxFine(height), dFdyFine(height));
}

// Filters colours, or averages their samples. As in clear.frag, the floats may be integers' bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#include "places.glsl"

// enum blit_constant
layout(constant_id = 0) const uint source_kind = IN_2D;
layout(constant_id = 1) const int averaged_samples = 1;
layout(constant_id = 2) const bool blends_slices = false;

layout(binding = SOURCE) uniform sampler1DArray source_1d;
layout(binding = SOURCE) uniform sampler2DArray source_2d;
layout(binding = SOURCE) uniform sampler3D source_3d;
layout(binding = SOURCE) uniform sampler2DMSArray source_samples;

layout(push_constant) uniform Arguments {
    Stretch to_source;
};

layout(location = 0) flat in int layer;
layout(location = 0) out vec4 color;

vec4 average(ivec3 position)
{
    vec4 sum = texelFetch(source_samples, position, 0);
    if (averaged_samples == 1)
        return sum;

    [[unroll]] for (int i = 1; i < averaged_samples; i++)
        sum += texelFetch(source_samples, position, i);
    return sum / averaged_samples;
}

// The source is two slices, one below the other, and z is the weight of the second. The offset's w
// is half a texel of one slice, by which the filter stays clear of the other.
vec4 blend_slices(vec3 position)
{
    float y = clamp(position.y, to_source.offset.w, 1 - to_source.offset.w) / 2;
    return mix(textureLod(source_2d, vec3(position.x, y, 0), 0),
               textureLod(source_2d, vec3(position.x, y + 0.5, 0), 0), position.z);
}

void main()
{
    vec3 position = stretched(to_source, vec3(gl_FragCoord.xy, layer + 0.5));

    if (blends_slices)
        color = blend_slices(position);
    else if (source_kind == IN_1D)
        color = textureLod(source_1d, vec2(position.x, layer), 0);
    else if (source_kind == IN_2D)
        color = textureLod(source_2d, vec3(position.xy, layer), 0);
    else if (source_kind == IN_3D)
        color = textureLod(source_3d, position, 0);
    else
        color = average(ivec3(position.xy, layer));
}

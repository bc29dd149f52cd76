#version 460

// Replaces each point, whose w is a level or a reference, with what the texture has there.
layout(local_size_x = 1) in;

layout(binding = 0) buffer Points { vec4 points[]; };
layout(binding = 1) uniform SAMPLER picture;

void main()
{
    vec4 point = points[gl_WorkGroupID.x];
#ifdef COMPARES
    points[gl_WorkGroupID.x] = textureGather(picture, point.xyz, point.w);
#else
    points[gl_WorkGroupID.x] = textureLod(picture, point.xyz, point.w);
#endif
}

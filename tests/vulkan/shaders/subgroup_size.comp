#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 128) in;

layout(binding = 0) buffer Results {
    uint results[];
};

void main()
{
    results[gl_LocalInvocationID.x] = gl_SubgroupSize << 16 | subgroupAdd(1u);
}

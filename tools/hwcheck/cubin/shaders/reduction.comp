// Prefix sums in each subgroup, and each workgroup's sum through shared memory.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Input { uint inputs[]; };
layout(binding = 1) buffer Output { uint outputs[]; };

shared uint sums[8];

void main()
{
    uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    uint sum = 0;
    for (uint i = gl_GlobalInvocationID.x; i < inputs.length(); i += threads)
        sum += inputs[i];

    outputs[gl_GlobalInvocationID.x] = subgroupExclusiveAdd(sum);
    sum = subgroupAdd(sum);
    if (subgroupElect())
        sums[gl_SubgroupID] = sum;
    barrier();

    if (gl_SubgroupID == 0) {
        sum = subgroupAdd(gl_SubgroupInvocationID < 8 ? sums[gl_SubgroupInvocationID] : 0);
        if (subgroupElect())
            outputs[threads + gl_WorkGroupID.x] = sum;
    }
}

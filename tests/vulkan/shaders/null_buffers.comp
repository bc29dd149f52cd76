#version 460
#extension GL_EXT_nonuniform_qualifier : require

// The uniform buffer and sources[1] are null.
layout(local_size_x = 3) in;

layout(binding = 0) buffer Results {
    uvec4 results[];
};

layout(binding = 1) buffer Source {
    uint words[4];
} sources[3];

layout(binding = 2) uniform Constants {
    uint constant;
};

void main()
{
    uint id = gl_LocalInvocationIndex;
    sources[1].words[id] = 7;
    uint stored = sources[1].words[id];
    uint added = atomicAdd(sources[1].words[id], 1);
    results[id] = uvec4(stored, added, constant, sources[nonuniformEXT(id)].words[3]);
}

#version 460
#extension GL_EXT_nonuniform_qualifier : require

// Each workgroup's invocations read the first word of as many buffers.
layout(local_size_x = 4) in;

layout(binding = 0) buffer Results {
    uint results[];
};

layout(binding = 1) buffer Source {
    uint word;
} sources[];

void main()
{
    uint id = gl_GlobalInvocationID.x;
    results[id] = sources[nonuniformEXT(id)].word;
}

#version 460

layout(local_size_x = 64) in;

layout(binding = 0) buffer Results {
    uint results[];
};

layout(push_constant) uniform Arguments {
    uint constants[64];
};

void main()
{
    results[gl_GlobalInvocationID.x] = constants[gl_LocalInvocationID.x];
}

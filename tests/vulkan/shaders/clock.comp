#version 460
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require

layout(local_size_x = 1) in;

layout(binding = 0) buffer Times {
    uint64_t subgroup[2];
    uint64_t device[2];
};

void main()
{
    for (uint i = 0; i < 2; i++) {
        subgroup[i] = clockARB();
        device[i] = clockRealtimeEXT();
    }
}

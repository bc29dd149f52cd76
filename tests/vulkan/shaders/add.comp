#version 460

layout(local_size_x = 64) in;

layout(binding = 0) buffer Sums {
    uint sums[];
};

layout(push_constant) uniform Arguments {
    uint addend;
};

layout(constant_id = 3) const uint factor = 1;

void main()
{
    sums[gl_GlobalInvocationID.x] += factor * addend;
}

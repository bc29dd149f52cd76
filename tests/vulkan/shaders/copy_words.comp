#version 460

layout(local_size_x = 64) in;

layout(binding = 0) buffer Destination {
    uint destination[];
};

layout(binding = 1) buffer Source {
    uint source[];
};

void main()
{
    destination[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x];
}

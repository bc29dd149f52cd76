#version 460

layout(local_size_x = 1) in;

layout(set = 0, binding = 0) uniform First {
    uvec4 first;
};

layout(set = 1, binding = 2) uniform Second {
    uvec4 second;
};

layout(set = 1, binding = 5) buffer Result {
    uvec4 result;
};

void main()
{
    result = first + second;
}

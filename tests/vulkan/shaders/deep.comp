#version 460

// The workgroup is one column, and each invocation stores its depth at its own place.
layout(local_size_z_id = 0) in;

layout(binding = 0) buffer Depths {
    uint depths[];
};

void main()
{
    depths[gl_LocalInvocationID.z] = gl_LocalInvocationID.z + 1;
}

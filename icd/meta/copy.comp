#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require

layout(local_size_x = 64) in;

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Quads {
    uvec4 at[];
};

layout(push_constant) uniform Arguments {
    Quads destination;
    Quads source;
};

void main()
{
    destination.at[gl_GlobalInvocationID.x] = source.at[gl_GlobalInvocationID.x];
}

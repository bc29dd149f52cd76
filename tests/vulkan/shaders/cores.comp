#version 460
#extension GL_NV_shader_sm_builtins : require

layout(local_size_x = 64) in;

layout(binding = 0) buffer Places {
    uvec4 places[];
};

void main()
{
    places[gl_GlobalInvocationID.x] = uvec4(gl_SMIDNV, gl_SMCountNV, gl_WarpIDNV, gl_WarpsPerSMNV);
}

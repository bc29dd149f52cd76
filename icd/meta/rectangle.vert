// A triangle that covers the viewport. Each instance is a layer.
#version 460
#extension GL_ARB_shader_viewport_layer_array : require

layout(constant_id = 0) const bool is_layered = false;

layout(location = 0) flat out int layer;

void main()
{
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);

    layer = is_layered ? gl_InstanceIndex : 0;
    if (is_layered)
        gl_Layer = layer;
}

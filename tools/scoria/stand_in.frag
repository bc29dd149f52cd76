// Stands in for a missing fragment shader. It uses every input, so no earlier stage can drop one.
#version 450
#extension GL_EXT_control_flow_attributes : require

const int LOCATIONS = 32;

layout(location = 0) flat in uvec4 inputs[LOCATIONS];
layout(location = 0) out vec4 color;

void main()
{
    uvec4 sum = uvec4(0);
    [[unroll]] for (int i = 0; i < LOCATIONS; i++)
        sum += inputs[i];

    color = uintBitsToFloat(sum);
}

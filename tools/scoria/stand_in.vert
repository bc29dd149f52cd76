// Stands in for a missing vertex shader. Its outputs are unknown, so no later stage can fold them.
#version 450

const int LOCATIONS = 32;

layout(location = 0) in vec4 inputs[LOCATIONS];
layout(location = 0) out vec4 outputs[LOCATIONS];

void main()
{
    gl_Position = inputs[0];
    outputs = inputs;
}

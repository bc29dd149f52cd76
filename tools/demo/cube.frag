#version 450

layout(binding = 0) uniform sampler2D face;

layout(location = 0) in vec2 texture_position;
layout(location = 1) flat in float brightness;

layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(texture(face, texture_position).rgb * brightness, 1);
}

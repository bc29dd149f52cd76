#version 460

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 result;

// The picture, twice as wide, so that its left half fills the canvas.
void main()
{
    result = texture(picture, gl_FragCoord.xy / vec2(16, 4));
}

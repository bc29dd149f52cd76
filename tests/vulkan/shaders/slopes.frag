#version 460

// Green if the helper lanes see the same words of a buffer as the others, however those are read.
layout(binding = 0) readonly buffer Fixed { uint words[]; };
layout(binding = 0) coherent buffer Changing { uint changing[]; };
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

void main()
{
    uint slope = words[0] + changing[1];
    if (changing[0] == 1)
        slope += changing[2];

    result = dFdxFine(gl_FragCoord.x * slope) == 6 ? vec4(0, 1, 0, 1) : color;
}

#version 460
#extension GL_EXT_demote_to_helper_invocation : require

// Green at the end of a list of words, which a lane that loads only zeros would never reach.
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

void main()
{
    uint at = words[int(gl_FragCoord.x) % 2];
    if (int(gl_FragCoord.x) == 3)
        demote;

    while (at != 3)
        at = words[at];
    result = words[at] == 4 ? vec4(0, 1, 0, 1) : color;
}

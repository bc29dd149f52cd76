#version 460
#extension GL_EXT_demote_to_helper_invocation : require

// Odd columns are demoted. The others are green if the derivatives still see them.
layout(location = 0) out vec4 result;

void main()
{
    if (int(gl_FragCoord.x) % 2 == 1)
        demote;

    bool has_helper = dFdxFine(float(helperInvocationEXT())) == 1;
    bool has_rows = dFdyFine(gl_FragCoord.y * 3) == 3;
    result = vec4(!has_helper, has_helper && has_rows, 0, 1);
}

#version 460

// Green if each helper lane gets the words at its own place. The buffer holds 1, 2, 3 and 4.
layout(binding = 0) coherent buffer Words { uint words[]; };
layout(binding = 0) coherent buffer Pairs { uvec2 pairs[]; };
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

void main()
{
    uvec2 in_quad = uvec2(gl_FragCoord.xy) % 2;
    vec2 pair = pairs[in_quad.x];
    float word = words[in_quad.x + 2 * in_quad.y];

    // In a short branch, which only the right half of a quad takes.
    float chosen = 0;
    if (in_quad.x == 1)
        chosen = words[in_quad.y + 1];

    // In a loop, with each address from the last load.
    uint at = in_quad.x;
    for (uint trip = 0; trip < words[1] + in_quad.x / 2; trip++)
        at = words[at];

    vec4 across = dFdxFine(vec4(pair, word, chosen));
    vec2 others = vec2(dFdxFine(at), dFdyFine(word));
    bool is_right = across == vec4(2, 2, 1, in_quad.y + 2) && others == vec2(1, 2);
    result = is_right ? vec4(0, 1, 0, 1) : color;
}

#version 460

// Green if the helper lanes still have their position, after a loop that needs more registers than
// any GPU has.
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

#define COUNT 320
#define FOUR(DO, i) DO(i) DO(i + 1) DO(i + 2) DO(i + 3)
#define SIXTEEN(DO, i) FOUR(DO, i) FOUR(DO, i + 4) FOUR(DO, i + 8) FOUR(DO, i + 12)
#define MANY(DO, i) SIXTEEN(DO, i) SIXTEEN(DO, i + 16) SIXTEEN(DO, i + 32) SIXTEEN(DO, i + 48)
#define ALL(DO) MANY(DO, 0) MANY(DO, 64) MANY(DO, 128) MANY(DO, 192) MANY(DO, 256)

#define START(i) values[i] = row + i;
#define MIX(i) values[i] ^= values[(i + 1) % COUNT] * 3;

void main()
{
    uint row = uint(gl_FragCoord.y);
    uint values[COUNT];
    ALL(START)

    for (uint turn = 0; turn <= row / 2; turn++) {
        ALL(MIX)
    }

    float slope = float(values[0] % 16 + 1);
    result = dFdxFine(gl_FragCoord.x * slope) == slope ? vec4(0, 1, 0, 1) : color;
}

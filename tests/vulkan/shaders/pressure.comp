#version 450

// Keeps more values live round a loop than any GPU has registers: uniform ones, or else values and
// booleans that differ between lanes.
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool UNIFORM = false;

layout(binding = 0) restrict readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) restrict writeonly buffer Outputs { uint outputs[]; };

#define COUNT 512
#define FOUR(DO, i) DO(i) DO(i + 1) DO(i + 2) DO(i + 3)
#define SIXTEEN(DO, i) FOUR(DO, i) FOUR(DO, i + 4) FOUR(DO, i + 8) FOUR(DO, i + 12)
#define MANY(DO, i) SIXTEEN(DO, i) SIXTEEN(DO, i + 16) SIXTEEN(DO, i + 32) SIXTEEN(DO, i + 48)
#define HALF(DO, i) MANY(DO, i) MANY(DO, i + 64) MANY(DO, i + 128) MANY(DO, i + 192)
#define ALL(DO) HALF(DO, 0) HALF(DO, 256)

#define START(i) values[i] = inputs[i + lane]; odd[i] = (values[i] & 1) != 0;
#define MIX(i) values[i] = values[i] * (odd[i] ? 3 : 5) + values[((i) * 7 + 1) % COUNT];
#define FINISH(i) sum = sum * 31 + values[i];

void main()
{
    uint lane = UNIFORM ? 0 : gl_LocalInvocationID.x;
    uint values[COUNT];
    bool odd[COUNT];
    ALL(START)

    for (uint turn = 0; turn < inputs[lane] % 3 + 1; turn++) {
        ALL(MIX)
    }

    uint sum = 0;
    ALL(FINISH)
    outputs[gl_LocalInvocationID.x] = sum;
}

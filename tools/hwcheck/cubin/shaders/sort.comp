// Each workgroup sorts its words with a bitonic network in shared memory.
#version 450

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Input { uint inputs[]; };
layout(binding = 1) buffer Output { uint outputs[]; };

shared uint keys[256];

void main()
{
    uint own = gl_LocalInvocationID.x;
    keys[own] = inputs[gl_GlobalInvocationID.x];
    barrier();

    for (uint run = 2; run <= 256; run *= 2) {
        for (uint distance = run / 2; distance > 0; distance /= 2) {
            uint other = own ^ distance;
            if (other > own && (keys[own] > keys[other]) == ((own & run) == 0)) {
                uint key = keys[own];
                keys[own] = keys[other];
                keys[other] = key;
            }
            barrier();
        }
    }

    outputs[gl_GlobalInvocationID.x] = keys[own];
}

#version 460

// The pull of all bodies on each.
const uint LANES = 256;
const float SOFTENING = 0.01;

layout(local_size_x = LANES) in;

layout(push_constant) uniform Constants {
    uint size;
};

layout(binding = 0) restrict readonly buffer Bodies {
    vec4 bodies[]; // a position and a mass
};

layout(binding = 1) restrict writeonly buffer Accelerations {
    vec4 accelerations[];
};

shared vec4 others[LANES];

void main()
{
    vec3 position = bodies[gl_GlobalInvocationID.x].xyz;
    vec3 sum = vec3(0);

    for (uint first = 0; first < size; first += LANES) {
        others[gl_LocalInvocationID.x] = bodies[first + gl_LocalInvocationID.x];
        barrier();

        for (uint i = 0; i < LANES; i++) {
            vec3 apart = others[i].xyz - position;
            float nearness = inversesqrt(dot(apart, apart) + SOFTENING);
            sum += apart * (others[i].w * nearness * nearness * nearness);
        }
        barrier();
    }

    accelerations[gl_GlobalInvocationID.x] = vec4(sum, 0);
}

// enum place_kind
const uint IN_BUFFER = 0;
const uint IN_1D = 1;
const uint IN_2D = 2;
const uint IN_3D = 3;
const uint IN_SAMPLES = 4;
const uint EVERYWHERE = 5;

// enum meta_binding. Each has the type that a specialisation constant chooses.
const uint SOURCE = 0;
const uint DESTINATION = 1;

// struct stretch: where in the source a point of the destination lies.
struct Stretch {
    vec4 scale;
    vec4 offset;
};

vec3 stretched(Stretch stretch, vec3 point)
{
    return point * stretch.scale.xyz + stretch.offset.xyz;
}

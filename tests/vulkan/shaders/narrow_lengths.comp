#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 1) in;

layout(binding = 0) buffer Lengths {
    uvec3 lengths;
};

layout(binding = 1) readonly buffer Bytes {
    uint8_t bytes[];
};

layout(binding = 1) readonly buffer Halves {
    uint16_t halves[];
};

layout(binding = 1) readonly buffer Words {
    uint words[];
};

void main()
{
    lengths = uvec3(bytes.length(), halves.length(), words.length());
}

#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 1) in;

layout(buffer_reference, buffer_reference_align = 4) buffer Word {
    uint word;
};

layout(push_constant) uniform Arguments {
    Word destination;
};

void main()
{
    destination.word = 42;
}

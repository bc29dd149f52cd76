// An output is converted as its attachment's format says, so these floats also carry integers.
#version 460

const int MAX_COLOR_ATTACHMENTS = 8;

layout(push_constant) uniform Arguments {
    vec4 values[MAX_COLOR_ATTACHMENTS];
};

layout(location = 0) out vec4 colors[MAX_COLOR_ATTACHMENTS];

void main()
{
    colors = values;
}

#version 460

layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 4) out uint number;

void main()
{
    number = 100 + gl_VertexIndex;
    gl_PointSize = 1;
}

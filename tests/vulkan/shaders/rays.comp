#version 460
#extension GL_EXT_ray_query : require

// Scoria cannot compile this.
layout(local_size_x = 1) in;

void main()
{
    rayQueryEXT query;
    rayQueryProceedEXT(query);
}

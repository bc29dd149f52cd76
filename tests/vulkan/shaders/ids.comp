#version 460

// Each workgroup of a grid of up to 8 x 8 x 8 stores the size of the dispatch at its own place.
layout(local_size_x = 1) in;

layout(binding = 0) buffer Grid {
    uint grid[8][8][8];
};

void main()
{
    uvec3 id = gl_WorkGroupID;
    grid[id.z][id.y][id.x] = gl_NumWorkGroups.x | gl_NumWorkGroups.y << 8 | gl_NumWorkGroups.z << 16;
}

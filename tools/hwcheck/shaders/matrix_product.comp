#version 460

// C = A B, by rows. A workgroup makes a tile of 64 by 64, and an invocation 4 by 4 of that.
const uint SIDE = 16;
const uint TILE = 4 * SIDE;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

layout(push_constant) uniform Constants {
    uint size;
};

layout(binding = 0) restrict readonly buffer Factors {
    vec4 factors[]; // A, then B
};

layout(binding = 1) restrict writeonly buffer Product {
    vec4 product[];
};

shared vec4 a[TILE][SIDE / 4];
shared vec4 b[SIDE][SIDE];

void main()
{
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint pitch = size / 4;
    uint top = gl_WorkGroupID.x / (size / TILE) * TILE;
    uint left = gl_WorkGroupID.x % (size / TILE) * SIDE;
    vec4 sums[4] = {vec4(0), vec4(0), vec4(0), vec4(0)};

    for (uint k = 0; k < size; k += SIDE) {
        uint loaded_row = 4 * y + x / 4;
        a[loaded_row][x % 4] = factors[(top + loaded_row) * pitch + k / 4 + x % 4];
        b[y][x] = factors[(size + k + y) * pitch + left + x];
        barrier();

        for (uint i = 0; i < SIDE / 4; i++) {
            mat4 block = mat4(b[4 * i][x], b[4 * i + 1][x], b[4 * i + 2][x], b[4 * i + 3][x]);
            for (uint row = 0; row < 4; row++) {
                vec4 weights = a[4 * y + row][i];
                for (uint j = 0; j < 4; j++)
                    sums[row] = fma(block[j], vec4(weights[j]), sums[row]);
            }
        }
        barrier();
    }

    for (uint row = 0; row < 4; row++)
        product[(top + 4 * y + row) * pitch + left + x] = sums[row];
}

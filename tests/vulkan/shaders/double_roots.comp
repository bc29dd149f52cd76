#version 460
// Follows each x with its root, its inverse root, and its reciprocal from a matrix's inverse.

layout(local_size_x = 1) in;

layout(binding = 0) buffer Rows {
    dvec4 rows[];
};

void main()
{
    double x = rows[gl_WorkGroupID.x].x;
    rows[gl_WorkGroupID.x] = dvec4(x, sqrt(x), inversesqrt(x), inverse(dmat2(x, 0, 0, 1))[0][0]);
}

#version 460

// Any stage: it uses each kind of buffer at each index of a list. Together the graphics stages
// draw one triangle over everything.

// As in test_shaders.c.
struct Probe {
    uint index;
    uint storage_word;
    uint uniform_word;
    uint uniform_texel;
    uint storage_texel;
};

layout(binding = 0) buffer Probes { Probe probes[]; };
layout(binding = 1) readonly buffer Read { uint read_words[]; };
layout(binding = 2) buffer Written { uint written_words[]; };
layout(binding = 3) uniform Rows { uvec4 rows[1024]; };
layout(binding = 4) uniform usamplerBuffer fetched_texels;
layout(binding = 5, r32ui) uniform readonly uimageBuffer read_texels;
layout(binding = 6, r32ui) uniform uimageBuffer written_texels;

const uint INDEX_COUNT = 16;
const uint MARK = 0x7f7f7f7f;

void probe(uint number, uint index)
{
    probes[number].storage_word = read_words[index];
    probes[number].uniform_word = rows[index].x;
    probes[number].uniform_texel = texelFetch(fetched_texels, int(index)).x;
    probes[number].storage_texel = imageLoad(read_texels, int(index)).x;

    written_words[index] = MARK;
    imageStore(written_texels, int(index), uvec4(MARK));
    atomicOr(written_words[index], MARK);
    imageAtomicOr(written_texels, int(index), MARK);
}

// Each index is used twice: as a uniform value, and as one that might differ between lanes.
void probe_all(uint stage, int small_varying)
{
    uint first = stage * 2 * INDEX_COUNT;
    for (uint i = first; i < first + INDEX_COUNT; i++) {
        probe(i, probes[i].index);
        probe(i + INDEX_COUNT, probes[i + INDEX_COUNT].index + (small_varying >> 16));
    }
}

#if defined(VERT)
void main()
{
    probe_all(0, gl_VertexIndex);
    gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
}
#elif defined(TESC)
layout(vertices = 3) out;

void main()
{
    probe_all(1, gl_InvocationID);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter = float[](1, 1, 1, 1);
    gl_TessLevelInner = float[](1, 1);
}
#elif defined(TESE)
layout(triangles) in;

void main()
{
    probe_all(2, int(gl_TessCoord.x));
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) *
                  gl_TessCoord;
}
#elif defined(GEOM)
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

void main()
{
    probe_all(3, gl_PrimitiveIDIn);
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
#elif defined(FRAG)
void main()
{
    probe_all(4, int(gl_FragCoord.x));
}
#else
layout(local_size_x = 2) in;

void main()
{
    probe_all(5, int(gl_LocalInvocationID.x));
}
#endif

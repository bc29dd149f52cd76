// case matrix_layouts
// expect: 4 5 6  9 13 17  14  20 22 24
layout(binding = 0, std140) uniform Matrices {
    mat2x3 by_columns;
    layout(row_major) mat2x3 by_rows;
};
layout(binding = 0, scalar, row_major) buffer Tight { uint skipped[20]; mat2x3 tight; };
void main()
{
    put(by_columns[src[1]]);
    put(by_rows[src[1]]);
    put(floatBitsToUint(by_rows[1][src[1]]) + 1);
    mat2x3 whole = tight;
    put(whole[0]);
}

// case narrow_and_wide_members
// input: 0x04030201 0xfffe3c00 5 6
// expect: 4 -2 1.0 6 0x0201
layout(binding = 0) readonly buffer Mixed { u8vec4 bytes; float16_t one; int16_t minus; uint64_t wide; };
layout(binding = 1) buffer Bytes { layout(offset = 16) u8vec2 two_bytes; };
// has: load.8x4 buffer .* non_writable
void main()
{
    u8vec4 all = bytes;
    put(uint(all.w));
    put(int(minus));
    put(float(one));
    put(uint(wide >> 32));
    two_bytes = all.xy;
}

// case tables_are_data
// expect: 20 40 2.5 1
// lacks: variable|store private
// has: load.32 data
const uint tens[] = {10, 20, 30, 40};
struct Row { bool flag; vec2 pair; };
const Row rows[] = {Row(false, vec2(0.5, 1.5)), Row(true, vec2(2.5, 3.5))};
void main()
{
    put(tens[src[1]]);
    put(tens[src[3]]);
    put(rows[src[1]].pair.x);
    put(rows[src[1]].flag);
}

// case written_table_is_private
// expect: 10 7 1 2.0
// has: variable 16 4
void fill(inout uint values[4], uint at) { values[at] = 7; }
void main()
{
    uint values[] = {10, 20, 30, 40};
    bool flags[2] = {false, false};
    vec3 vector = vec3(1);
    fill(values, src[1]);
    flags[src[1]] = true;
    vector[src[2]] += 1;
    put(values[0]);
    put(values[1]);
    put(flags[1]);
    put(vector.z);
}

// case descriptor_arrays_and_lengths
// expect: 1029 3 2048 340
layout(binding = 2) buffer Halves { uint words[]; } halves[2];
layout(binding = 2, scalar) buffer Triples { uvec4 head; uvec3 triples[]; } triples[2];
void main()
{
    put(halves[src[1]].words[5]);
    put(halves[0].words[3]);
    put(src.length());
    put(triples[1].triples.length());
}

// case device_addresses
// The input buffer straddles a multiple of 4 GiB.
// expect: 1030 1023 2 77
layout(buffer_reference, buffer_reference_align = 8) buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(push_constant) uniform Root { Words from, to; };
void main()
{
    Word middle = Word(uint64_t(from) + 4096);
    put(from.at[src[1030]]);
    put(middle[-int(src[1])].value);
    put(uint(uint64_t(middle) >> 32));
    to.at[src[3]] = 77;
}

// case offsets_may_wrap_under_robust_access
// arguments: -b
// expect: 0
// lacks: no_wrap|offset=8
layout(binding = 0) buffer Headed { uvec2 head; uint rest[]; };
void main() { put(rest[src[0] + 5000]); }

// case workgroup_memory
// expect: 2016 63 0 1
// has: shared 272\n
layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;
shared uint sum = {};
shared uint never_used[100];
shared uint ids[64];
void main()
{
    ids[63 - ID] = ID;
    atomicAdd(sum, gl_LocalInvocationID.x + 8 * gl_GlobalInvocationID.y + 32 * gl_LocalInvocationID.z);
    barrier();
    if (ID == 0) {
        put(sum);
        put(ids[0]);
        put(ids[63]);
        put(gl_NumWorkGroups[src[2]]);
    }
}

// case atomics
// expect: 5 9 9 3 3 -1 6 7 1
// has: barrier .*memory=device.* global release\n.*atomic.*\n.*barrier .*global acquire
layout(binding = 0) buffer Signed { int signed_words[]; };
layout(binding = 0) buffer Wide { uint64_t wide[]; };
void main()
{
    put(atomicExchange(src[5], 9));
    put(atomicCompSwap(src[5], 8, 1));
    put(atomicCompSwap(src[5], 9, 3));
    put(atomicMin(src[5], uint(-1)));
    put(atomicMin(signed_words[5], -1));
    put(atomicLoad(src[5], gl_ScopeDevice, 0, 0));
    put(atomicOr(src[6], 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease));
    put(src[6]);
    put(uint(atomicAdd(wide[0], 1ul) >> 32));
}

// case vulkan_memory_model
// expect: 3
// has: load.32 buffer .* coherent
// lacks: (load.32|store) shared .* coherent
#pragma use_vulkan_memory_model
layout(binding = 0) devicecoherent buffer Seen { uint seen[]; };
layout(local_size_x = 4) in;
shared uint words[4];
void main()
{
    words[ID] = seen[ID];
    barrier();
    dst[ID] = words[3 - ID];
}

// case through_parameters
// stage comp
// has: image.* 2 set=1 binding=3 ... sampler.* 0 set=0 binding=4 ... sample_lod.* x y lod offsets
// has: list 65025
layout(set = 1, binding = 3) uniform texture2D pictures[4];
layout(binding = 4) uniform sampler linear;
layout(binding = 0) buffer Output { vec4 result; };
vec4 look(texture2D picture, sampler how)
{
    return textureLodOffset(sampler2D(picture, how), result.xy, 1.0, ivec2(1, -2));
}
void main() { result = look(pictures[2], linear); }

// case divergent_descriptor_takes_a_loop
// on: gfx10.3
// stage comp
// after: prepare_images
// has: loop ... read_first ... if ... fetch.* channels=4 ... break
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 64) in;
layout(binding = 1) uniform sampler2D pictures[];
layout(binding = 0) buffer Output { float results[]; };
void main()
{
    uint id = gl_LocalInvocationIndex;
    results[id] = texelFetch(pictures[nonuniformEXT(id)], ivec2(0), 0).z;
}

// case uniform_descriptor_takes_none
// stage comp
// after: prepare_images
// lacks: loop
layout(local_size_x = 64) in;
layout(binding = 1) uniform sampler2D pictures[8];
layout(binding = 0) buffer Output { float result; };
void main() { result = texelFetch(pictures[gl_WorkGroupID.x], ivec2(0), 0).z; }

// case descriptor_stays_uniform_when_its_shifts_are_joined
// on: gfx10.3
// options: -s 32
// emits: v_readfirstlane ... s_load_dwordx8 ... image_sample
// stage comp
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 128) in;
layout(binding = 1) uniform sampler2D pictures[8];
layout(binding = 0) buffer Output { float results[]; };
void main()
{
    uint id = gl_LocalInvocationIndex;
    results[id] = textureLod(pictures[nonuniformEXT(id / 32 * 2)], vec2(0), 0).z;
}

// case descriptor_stays_uniform_when_its_reduction_is_lowered
// on: gfx10.3
// emits: s_load_dwordx8 ... image_load
// stage comp
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
layout(binding = 1) uniform sampler2D pictures[8];
layout(binding = 0) buffer Keys { uint64_t keys[]; };
void main()
{
    uint id = gl_LocalInvocationIndex;
    uint least = uint(subgroupMin(keys[id]));
    keys[id] = uint64_t(texelFetch(pictures[nonuniformEXT(least)], ivec2(0), 0).z);
}

// case store_taints_loads
// stage comp
// after: infer_access
// has: image_load.* x y\n ... image_load.* reorderable ... image_store ... image_load.* x y\n
layout(binding = 0, r32f) uniform image2D written;
layout(binding = 1, r32f) uniform image2D aliased;
layout(binding = 2, r32f) uniform readonly image2D constant;
void main()
{
    imageStore(written, ivec2(1), imageLoad(aliased, ivec2(0)) + imageLoad(constant, ivec2(0)));
    imageStore(written, ivec2(2), imageLoad(aliased, ivec2(0)));
}

// case storage_cubes_are_arrays
// stage comp
// has: query_size.32x3 .* dimension=2d array ... udiv .*, 6
// has: image_atomic.* dimension=2d array type=sint op=compare_swap x y layer compare
layout(binding = 0, r32i) uniform iimageCubeArray cubes;
void main() { imageAtomicCompSwap(cubes, ivec3(0, 1, 7), imageSize(cubes).z, 5); }

// case four_offsets_are_four_gathers
// stage comp
// has: gather ... gather ... gather ... gather.* component=2 x y offsets ... index=3
layout(binding = 1) uniform sampler2D picture;
layout(binding = 0) buffer Output { vec4 result; };
const ivec2 offsets[4] = {{0, 0}, {1, 0}, {0, -7}, {3, 3}};
void main() { result = textureGatherOffsets(picture, result.xy, offsets, 2); }

// case cube_gradients_become_a_level
// on: sm_86
// stage comp
// after: lower_variables
// has: flog2
layout(binding = 1) uniform samplerCubeShadow shadows;
layout(binding = 0) buffer Output { vec4 at; vec3 dx; vec3 dy; };
void main() { at.x = textureGrad(shadows, at, dx, dy); }

// case quads_in_compute
// stage comp
// has: system local_id_y ... system local_id_x ... ushr .*, 4 ... ddy_fine
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 8, local_size_y = 4) in;
layout(derivative_group_quadsNV) in;
layout(binding = 0) buffer Output { float result; };
void main() { result = dFdyFine(float(gl_LocalInvocationID.y)); }

// case array_length_leaves_out_the_padding
// stage comp
// has: extract.32 .* index=3 ... ushr .*, 21 ... isub
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) buffer Output { uint result; uint8_t bytes[]; };
void main() { result = bytes.length(); }

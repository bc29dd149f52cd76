// case conditional_discard
// stage vert
void main() {}
// stage frag
// has: demote %\d+ ... sample
// lacks: if
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 colour;
void main()
{
    if (gl_FragCoord.x < 4.0)
        discard;
    colour = texture(picture, gl_FragCoord.xy);
}

// case discard_still_guards_a_load
// stage vert
void main() {}
// stage frag
// has: if ... demote 1:1 ... else ... load
layout(binding = 0) readonly buffer Table { float values[]; };
layout(location = 0) out float colour;
void main()
{
    if (gl_FragCoord.x > 4.0)
        discard;
    colour = values[int(gl_FragCoord.x)];
}

// case helper_state_is_read_again
// stage vert
void main() {}
// stage frag
// has: is_helper ... demote %\d+ ... is_helper
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec2 colour;
void main()
{
    colour.x = float(helperInvocationEXT());
    if (gl_FrontFacing)
        demote;
    colour.y = float(helperInvocationEXT());
}

// case sample_id_shades_samples
// options: -g 4-samples
// stage vert
layout(location = 0) out float value;
void main() { value = gl_VertexIndex; }
// stage frag
// has: interpolate slot=0 component=0 at=sample
// has: system sample_id ... ushr 41702
// has: system coverage ... iand
// has: interpolate_at 0xbe000000, 0xbec00000
layout(location = 0) in float value;
layout(location = 0) out vec4 colour;
void main()
{
    colour = vec4(value, gl_SamplePosition.x, gl_SampleMaskIn[0], interpolateAtSample(value, 0));
}

// case naming_the_sample_is_enough
// options: -g 4-samples
// stage vert
layout(location = 0) out float value;
void main() { value = gl_VertexIndex; }
// stage frag
// has: at=sample
layout(location = 0) in float value;
layout(location = 0) out float colour;
void main() { gl_SampleID; colour = value; }

// case one_sample_is_the_centre
// stage vert
layout(location = 0) out float value;
void main() { value = gl_VertexIndex; }
// stage frag
// has: store_output _, 0x3f000000 slot=0 component=1
// lacks: at=|sample_id
layout(location = 0) sample in float value;
layout(location = 0) out vec2 colour;
void main() { colour = vec2(value, gl_SamplePosition.y); }

// case second_blend_source
// options: -g dual-source
// stage vert
void main() {}
// stage frag
// has: 0x3f800000 slot=0 ... 0x40000000 slot=1 ... slot=40
layout(location = 0, index = 1) out float second;
layout(location = 0, index = 0) out float first;
void main() { gl_FragDepth = 0.5; second = 2.0; first = 1.0; }

// case input_attachment
// options: -g multiview
// stage vert
void main() {}
// stage frag
// has: system view_index ... fetch.* dimension=2d array multisampled type=uint x y layer sample
layout(binding = 0, input_attachment_index = 0) uniform usubpassInputMS before;
layout(location = 0) out vec4 colour;
void main() { colour = subpassLoad(before, 2); }

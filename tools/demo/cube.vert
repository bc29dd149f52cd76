/* A cube with no vertex buffer: each instance is a face, as a strip of four corners. */
#version 450

/* struct pose in scene.h */
layout(push_constant) uniform Pose {
    mat3 axes;
    vec3 to_light;
    float distance;
    vec2 zoom;
    float ambient;
};

layout(location = 0) out vec2 texture_position;
layout(location = 1) flat out float brightness;

const float near_plane = 1;

void main()
{
    int axis = gl_InstanceIndex / 2;
    vec3 normal = axes[axis] * (gl_InstanceIndex % 2 == 0 ? -1 : 1);
    brightness = mix(max(dot(normal, to_light), 0), 1, ambient);

    texture_position = vec2(gl_VertexIndex % 2, gl_VertexIndex / 2);
    vec2 corner = texture_position * 2 - 1;
    vec3 position = normal + corner.x * axes[(axis + 1) % 3] + corner.y * axes[(axis + 2) % 3];
    position.z += distance;

    gl_Position = vec4(position.xy * zoom, position.z - near_plane, position.z);
}

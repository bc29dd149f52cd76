/* Counts the steps that each point takes to leave the Mandelbrot set's circle of radius 2. The
 * arithmetic is in fixed point, so that every device must give exactly what the CPU does. */
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

/* struct view in mandelbrot.c */
layout(push_constant) uniform View {
    ivec2 size;
    ivec2 corner;
    int pixel_step;
    int fraction_bits;
    uint step_limit;
};

layout(binding = 0) writeonly buffer Picture {
    uint pixels[];
};

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size)))
        return;

    ivec2 point = corner + pixel * pixel_step;
    ivec2 z = ivec2(0);
    uint steps = 0;

    for (; steps < step_limit; steps++) {
        ivec2 squares = (z * z) >> fraction_bits;
        if (squares.x + squares.y > 4 << fraction_bits)
            break;

        z = point + ivec2(squares.x - squares.y, (z.x * z.y) >> (fraction_bits - 1));
    }

    pixels[pixel.y * size.x + pixel.x] = steps;
}

// case switch_falls_through
// expect: 7 6 4 24 24 16 32
uint choose(uint x)
{
    uint sum = 0;
    switch (x) {
    case 0: sum += 1;
    case 1: sum += 2;
    case 2: sum += 4; break;
    default: sum += 8;
    case 5: sum += 16; break;
    case 6: if (src[1] == 1) { sum = 32; break; } sum = 64;
    }
    return sum;
}
layout(local_size_x = 7) in;
void main() { dst[ID] = choose(src[ID]); }

// case exits_from_nested_constructs
// expect: 0 0 1 1 4 4 104 104
uint walk(uint limit)
{
    uint sum = 0;
    for (uint i = 0;; i++) {
        if (i >= limit)
            break;
        switch (i % 2) {
        case 0: continue;
        default: if (i == 5) return sum + 100;
        }
        uint left = i;
        do { sum++; } while (--left > 0);
    }
    return sum;
}
layout(local_size_x = 8) in;
void main() { dst[ID] = walk(src[ID]); }

// case short_circuit_in_continue_construct
// expect: 3
bool below(uint x, uint limit) { return x < src[limit]; }
void main()
{
    uint i = 0;
    [[dont_unroll]] do { i++; } while (below(i, 9) && below(i, 3));
    put(i);
}

// case specialisation_removes_dead_code
// arguments: 0=3 1=0 2=0x40000000
// expect: 3 7 2.0 9
// has: workgroup 3 1 1
// has: subgroup 32
// lacks: shared|loop
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool uses_table = true;
layout(constant_id = 2) const float scale = 1.0;
layout(constant_id = 3) const uint untouched = 9;
const uint length = gl_WorkGroupSize.x * 2 + 1;
shared uint table[length];
shared uint empty[uses_table ? 4 : 0];
void main()
{
    if (uses_table) {
        for (uint i = 0; i < length; i++)
            table[i] = i;
    }
    put(gl_WorkGroupSize.x);
    put(table.length());
    put(scale);
    put(untouched);
}

// case parameters_in_and_out
// expect: 2 1 13
// lacks: variable
struct Pair { uint low, high; };
void swap(inout uint a, inout uint b) { uint kept = a; a = b; b = kept; }
uint total(Pair pairs[2]) { return pairs[0].low + pairs[1].high; }
void main()
{
    Pair pair = Pair(src[1], src[2]);
    swap(pair.low, pair.high);
    put(pair.low);
    put(pair.high);
    put(total(Pair[2](pair, Pair(0, src[11]))));
}

/* Moving rows to and from memory, lane by lane. */
#ifndef MODEL_SHADER_ACCESS_H
#define MODEL_SHADER_ACCESS_H

#include "model/shader/host.h"
#include "model/shader/runner.h"

enum {
    MAX_ACCESS_B = 16
};

/* Where each lane's bytes are in the host's memory. */
struct places {
    unsigned size_B;
    uint64_t lanes;  /* Those that take part. */
    bool contiguous; /* All take part, and each one's bytes follow the last one's. */
    uint8_t *hosts[MAX_LANES];
};

/* Lets a load treat all lanes alike. */
static inline void point_idle_lanes_at_zero(struct places *places, unsigned count)
{
    static const uint8_t zeros[MAX_ACCESS_B];

    for (uint64_t idle = low_bits(count) & ~places->lanes; idle;)
        places->hosts[take_lowest_bit(&idle)] = (uint8_t *)zeros;
}

static inline uint32_t load_16(const uint8_t *host)
{
    uint16_t value;
    memcpy(&value, host, sizeof(value));
    return value;
}

static inline void gather_dword(uint32_t *row, uint8_t *const *hosts, unsigned offset_B,
                                unsigned count)
{
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < count; lane++)
        memcpy(&row[lane], hosts[lane] + offset_B, 4);
}

/* Loads rows for all lanes, with bytes and words extended by zeros. */
static inline void gather(uint32_t *rows, const struct places *places, unsigned count)
{
    uint8_t *const *hosts = places->hosts;

    switch (places->size_B) {
    case 1:
        for (unsigned lane = 0; lane < count; lane++)
            rows[lane] = *hosts[lane];
        break;
    case 2:
        for (unsigned lane = 0; lane < count; lane++)
            rows[lane] = load_16(hosts[lane]);
        break;
    case 4:
        if (places->contiguous)
            memcpy(rows, hosts[0], count * sizeof(rows[0]));
        else
            gather_dword(rows, hosts, 0, count);
        break;
    case 8:
        gather_2(rows, hosts, count);
        break;
    case 12:
        gather_2(rows, hosts, count);
        gather_dword(rows + 2 * MAX_LANES, hosts, 8, count);
        break;
    default:
        gather_4(rows, hosts, count);
        break;
    }
}

/* Inlined for each size. Where lanes write the same bytes, the highest wins. */
ALWAYS_INLINE void scatter_sized(const struct places *places, const uint32_t *rows, unsigned shift,
                                 unsigned size_B)
{
    for (uint64_t lanes = places->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);

        /* 64 bits go in one store, since another thread may be loading them. */
        uint64_t first = size_B > 4 ? lane_64(rows, lane) : rows[lane] >> shift;
        memcpy(places->hosts[lane], &first, MIN(size_B, sizeof(first)));
        for (unsigned i = 2; i < size_B / 4; i++)
            memcpy(places->hosts[lane] + i * 4, &rows[i * MAX_LANES + lane], 4);
    }
}

/* Stores rows, shifted right for a byte or a word. */
static inline void scatter(const struct places *places, const uint32_t *rows, unsigned shift,
                           unsigned count)
{
    if (places->size_B == 1)
        scatter_sized(places, rows, shift, 1);
    else if (places->size_B == 2)
        scatter_sized(places, rows, shift, 2);
    else if (places->size_B == 4 && places->contiguous)
        memcpy(places->hosts[0], rows, count * sizeof(rows[0]));
    else if (places->size_B == 4)
        scatter_sized(places, rows, 0, 4);
    else if (places->size_B == 8)
        scatter_sized(places, rows, 0, 8);
    else if (places->size_B == 12)
        scatter_sized(places, rows, 0, 12);
    else
        scatter_sized(places, rows, 0, 16);
}

static inline bool has_stride(const uint64_t *addresses, uint64_t stride_B, unsigned count)
{
    uint64_t differences = 0;

    if (addresses[count - 1] - addresses[0] != stride_B * (count - 1))
        return false;

    for (unsigned lane = 1; lane < count; lane++)
        differences |= (addresses[lane] - addresses[lane - 1]) ^ stride_B;
    return differences == 0;
}

/* One translation serves a wave whose lanes take consecutive bytes, or all the same ones. */
static inline enum memory_result translate(struct worker *worker, enum access access,
                                           const uint64_t *addresses, unsigned count,
                                           struct places *places)
{
    uint64_t stride_B = addresses[1] == addresses[0] ? 0 : places->size_B;

    if (places->lanes == low_bits(count) && has_stride(addresses, stride_B, count)) {
        uint8_t *host;
        enum memory_result result =
            memory_range(worker->port, access, addresses[0],
                         stride_B * (count - 1) + places->size_B, &host, &worker->fault);

        if (result == MEMORY_OK) {
            for (unsigned lane = 0; lane < count; lane++)
                places->hosts[lane] = host + lane * stride_B;
            places->contiguous = stride_B != 0;
        }
        if (result != MEMORY_SPLIT)
            return result;
    }

    return memory_lanes(worker->port, access, addresses, places->lanes, places->size_B,
                        places->hosts, &worker->fault);
}

#endif

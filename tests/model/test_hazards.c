/* The checks between commands, against a plain version that keeps every access. */
#include "model/kernel/hazards.h"
#include "tests/harness/check.h"

enum {
    MEMORY_B = 3 * HAZARD_PAGE_B,
    ROUNDS = 3000,
    MAX_STEPS = 24,
};

struct plain_access {
    unsigned start;
    unsigned end;
    enum unit unit;
    enum access access;
    bool finished;
    bool visible; /* To the vector caches */
};

struct trial {
    struct hazards hazards;
    struct memory *memory;
    struct plain_access accesses[MAX_STEPS];
    unsigned count;
};

static _Alignas(HAZARD_PAGE_B) uint8_t bytes[MEMORY_B];
static const struct mapping mapping = {0, MEMORY_B, bytes, .rights = RIGHT_READ | RIGHT_WRITE};
static const char *const cache_names[CACHE_COUNT] = {"0", "1", "2", "3", "4", "5"};

static bool writes(enum access access)
{
    return access == ACCESS_WRITE || access == ACCESS_ATOMIC;
}

static bool plainly_conflicts(const struct plain_access *earlier, const struct plain_access *later)
{
    if (earlier->end <= later->start || later->end <= earlier->start)
        return false;
    if (later->access == ACCESS_READ_VECTOR && writes(earlier->access) && !earlier->visible)
        return true;

    bool both_atomic = earlier->access == ACCESS_ATOMIC && later->access == ACCESS_ATOMIC;
    return !earlier->finished && !both_atomic && (writes(earlier->access) || writes(later->access));
}

/* Mostly short, and near the border of two pages, so that accesses often almost meet. */
static struct plain_access random_access(uint64_t *seed)
{
    static const enum access kinds[] = {ACCESS_READ_VECTOR, ACCESS_READ_COHERENT, ACCESS_WRITE,
                                        ACCESS_ATOMIC};

    unsigned start = HAZARD_PAGE_B - 150 + check_random(seed) % 300;
    unsigned longest = check_random(seed) % 8 ? 12 : HAZARD_PAGE_B + 300;
    return (struct plain_access){
        .start = start,
        .end = start + 1 + check_random(seed) % longest,
        .unit = check_random(seed) % 2 ? UNIT_SHADER : UNIT_COPY,
        .access = kinds[check_random(seed) % ARRAY_LENGTH(kinds)],
    };
}

/* Gives whether it faulted. */
static bool try_access(struct trial *trial, struct plain_access access)
{
    bool expected = false;
    for (unsigned i = 0; i < trial->count; i++)
        expected |= plainly_conflicts(&trial->accesses[i], &access);
    trial->accesses[trial->count++] = access;

    struct fault fault = {0};
    struct memory_port *port = memory_port(trial->memory, 0);
    uint8_t *host;
    hazards_begin(&trial->hazards, (struct command){.name = "command", .unit = access.unit});

    /* The first byte goes alone, so that the rest meets a page that is already touched. */
    memory_range(port, access.access, access.start, 1, &host, &fault);
    memory_range(port, access.access, access.start, access.end - access.start, &host, &fault);
    memory_end_command(trial->memory, &fault);

    CHECK_EQUAL(fault.check != NULL, expected);
    return expected;
}

static void wait_for(struct trial *trial, enum unit unit)
{
    hazards_finish(&trial->hazards, hazards_mark(&trial->hazards, unit));
    for (unsigned i = 0; i < trial->count; i++)
        trial->accesses[i].finished |= trial->accesses[i].unit == unit;
}

static void invalidate(struct trial *trial)
{
    hazards_invalidate(&trial->hazards, low_bits(CACHE_COUNT), trial->hazards.finished);
    for (unsigned i = 0; i < trial->count; i++)
        trial->accesses[i].visible = trial->accesses[i].finished;
}

TEST(random_streams_fault_exactly_when_the_plain_version_does)
{
    uint64_t seed = 1;
    unsigned faults = 0;

    for (unsigned round = 0; round < ROUNDS; round++) {
        struct trial trial = {.hazards.cache_names = cache_names};
        trial.memory = memory_create(&trial.hazards);
        memory_set_mappings(trial.memory, &mapping, 1);
        invalidate(&trial);

        bool faulted = false;
        for (unsigned step = 0; step < MAX_STEPS && !faulted; step++) {
            unsigned choice = check_random(&seed) % 6;
            if (choice < 2)
                wait_for(&trial, choice ? UNIT_SHADER : UNIT_COPY);
            else if (choice == 2)
                invalidate(&trial);
            else
                faulted = try_access(&trial, random_access(&seed));
        }

        faults += faulted;
        memory_destroy(trial.memory);
        hazards_clear(&trial.hazards);
    }

    CHECK(faults > ROUNDS / 10 && faults < ROUNDS - ROUNDS / 10);
}

/* Primitive assembly, against the lists in Vulkan's specification. */
#include "model/raster/assembler.h"
#include "tests/harness/check.h"

/* Each primitive is a word of hexadecimal digits, after a '+' if it continues a strip. */
static void expect(struct assembler assembler, const char *expected)
{
    char text[128];
    unsigned length = 0;
    struct assembled primitive;

    for (uint32_t id = 0; assembler_next(&assembler, &primitive); id++) {
        CHECK_EQUAL(primitive.id, id);
        if (id)
            text[length++] = primitive.starts_strip ? ' ' : '+';
        for (unsigned i = 0; i < assembler_primitive_size(&assembler); i++)
            text[length++] = "0123456789abcdef"[primitive.indices[i]];
    }

    text[length] = '\0';
    if (strcmp(text, expected) != 0)
        FAIL("\"%s\" is not \"%s\"", text, expected);
}

TEST(every_topology)
{
    static const struct {
        enum topology topology;
        uint32_t count;
        const char *provoking_first;
        const char *provoking_last;
        const char *with_adjacency;
    } cases[] = {
        {TOPOLOGY_POINT_LIST, 2, "0 1", "0 1", "0 1"},
        {TOPOLOGY_LINE_LIST, 5, "01 23", "01 23", "01 23"},
        {TOPOLOGY_LINE_STRIP, 3, "01+12", "01+12", "01+12"},
        {TOPOLOGY_TRIANGLE_LIST, 8, "012 345", "012 345", "012 345"},
        {TOPOLOGY_TRIANGLE_STRIP, 5, "012+132+234", "012+213+234", "012+132+234"},
        {TOPOLOGY_TRIANGLE_FAN, 4, "120+230", "012+023", "120+230"},
        {TOPOLOGY_LINE_LIST_ADJACENCY, 9, "12 56", "12 56", "0123 4567"},
        {TOPOLOGY_LINE_STRIP_ADJACENCY, 5, "12+23", "12+23", "0123+1234"},
        {TOPOLOGY_TRIANGLE_LIST_ADJACENCY, 12, "024 68a", "024 68a", "012345 6789ab"},
        {TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, 7, "024", "024", "012543"},
        {TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, 8, "024+264", "024+426", "012643+256740"},
        {TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, 10, "024+264+468", "024+426+468",
         "012643+256840+426987"},
        {TOPOLOGY_PATCH_LIST, 11, "01234 56789", "01234 56789", "01234 56789"},
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct assembler assembler = {cases[i].topology, 5, .count = cases[i].count};
        expect(assembler, cases[i].provoking_first);

        assembler.provoking_last = true;
        expect(assembler, cases[i].provoking_last);

        assembler.provoking_last = false;
        assembler.keeps_adjacency = true;
        expect(assembler, cases[i].with_adjacency);
    }
}

TEST(a_restart_ends_a_strip_and_drops_what_is_left_of_it)
{
    static const uint8_t narrow[] = {15, 1, 2, 3, 4, 15, 15, 5, 6, 15, 7, 8, 9, 15};
    uint16_t middle[ARRAY_LENGTH(narrow)];
    uint32_t wide[ARRAY_LENGTH(narrow)];
    const void *const indices[] = {narrow, middle, wide};

    for (unsigned i = 0; i < ARRAY_LENGTH(narrow); i++)
        wide[i] = middle[i] = narrow[i];

    for (unsigned i = 0; i < ARRAY_LENGTH(indices); i++) {
        struct assembler assembler = {
            .topology = TOPOLOGY_TRIANGLE_STRIP,
            .count = ARRAY_LENGTH(narrow),
            .index_size_B = 1 << i,
            .indices = indices[i],
            .readable_count = ARRAY_LENGTH(narrow),
            .restarts = true,
            .restart_index = 15,
        };
        expect(assembler, "123+243 789");
    }
}

TEST(indices_beyond_the_buffer_are_0)
{
    static const uint8_t indices[] = {7, 8, 9};
    struct assembler assembler = {.topology = TOPOLOGY_LINE_LIST,
                                  .count = 6,
                                  .index_size_B = 1,
                                  .indices = indices,
                                  .readable_count = 3};

    expect(assembler, "78 90 00");
}

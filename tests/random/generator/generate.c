/* Chooses a program's launch and features, and has its code written. */
#include "tests/random/generator/generate.h"

#include "tests/random/generator/generator.h"

#define USUAL_NEST 5
#define DEEP_NEST 14

struct shape {
    uint8_t size[3];
    uint8_t group_count;
};

static uint32_t pick_features(struct generator *g)
{
    static const struct {
        enum feature feature;
        uint32_t one_in;
        uint32_t needs;
    } odds[] = {
        {FEATURE_8_BITS, 3, 0},
        {FEATURE_16_BITS, 2, 0},
        {FEATURE_64_BITS, 2, 0},
        {FEATURE_HALVES, 2, 0},
        {FEATURE_FLOATS, 3, 0},
        {FEATURE_DOUBLES, 6, 0},
        {FEATURE_VECTORS, 2, 0},
        {FEATURE_DIVISION, 2, 0},
        {FEATURE_ATOMICS, 2, 0},
        {FEATURE_ADDRESSES, 2, 0},
        {FEATURE_VARIABLE_POINTERS, 4, 0},
        {FEATURE_SUBGROUPS, 2, 0},
        {FEATURE_FULL_SUBGROUPS, 2, FEATURE_SUBGROUPS},
        {FEATURE_CLUSTERS, 3, FEATURE_FULL_SUBGROUPS},
        {FEATURE_DIVERGENT_DESCRIPTORS, 8, 0},
        {FEATURE_ALL_FLOATS, 4, FEATURE_HALVES | FEATURE_FLOATS | FEATURE_DOUBLES},
        {FEATURE_COHERENT, 8, 0},
        {FEATURE_WILD_ARRAYS, 3, 0},
        {FEATURE_AGGREGATES, 4, 0},
    };

    uint32_t features = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(odds); i++) {
        if (one_in(g, odds[i].one_in) && (!odds[i].needs || features & odds[i].needs))
            features |= odds[i].feature;
    }
    return features;
}

static void pick_launch(struct generator *g, enum theme theme)
{
    static const struct shape full_shapes[] = {{{64, 1, 1}, 1}, {{64, 1, 1}, 2}, {{128, 1, 1}, 1}};
    static const struct shape shapes[] = {
        {{1, 1, 1}, 2},  {{8, 1, 1}, 1},  {{32, 1, 1}, 1}, {{64, 1, 1}, 1},
        {{7, 1, 1}, 3},  {{5, 3, 2}, 1},  {{33, 1, 1}, 1}, {{8, 8, 1}, 1},
        {{16, 2, 1}, 2}, {{70, 1, 1}, 1}, {{4, 4, 3}, 1},  {{20, 1, 1}, 2},
    };
    struct launch *launch = &g->launch;

    /* The theme only changes the odds, so that a tree needs none. */
    bool is_robust = choices_chance(&g->choices, theme == THEME_ISOLATION ? 100 : 20);
    launch->robustness = one_in(g, 2) ? ROBUSTNESS_2 : ROBUSTNESS_1;
    launch->trim_B = pick(g, MAX_TRIM_B);
    launch->trim_B = align_down(launch->trim_B, one_in(g, 2) ? 32 : 1);
    launch->features = pick_features(g);
    if (!is_robust) {
        launch->robustness = ROBUSTNESS_NONE;
        launch->features &= ~FEATURE_WILD_ARRAYS;
    }

    bool is_full = has(g, FEATURE_FULL_SUBGROUPS);
    struct shape shape = is_full ? PICK_FROM(g, full_shapes) : PICK_FROM(g, shapes);
    launch->group_count = shape.group_count;
    launch->group_size = shape.size[0] * shape.size[1] * shape.size[2];
    launch->inputs = pick(g, UINT32_MAX);

    module_add(&g->module, &g->module.modes, SpvOpExecutionMode,
               WORDS(g->module.main, SpvExecutionModeLocalSize, shape.size[0], shape.size[1],
                     shape.size[2]));
}

static void pick_tastes(struct generator *g)
{
    struct tastes *tastes = &g->tastes;
    tastes->statement = one_in(g, 2) ? pick(g, UINT16_MAX) : 0;
    tastes->expression = one_in(g, 3) ? pick(g, UINT16_MAX) : 0;
    tastes->likes_control = one_in(g, 4);
    tastes->max_depth = one_in(g, 4) ? DEEP_NEST : USUAL_NEST;

    struct type type = one_in(g, 2) ? pick_float_type(g) : pick_type(g);
    type.count = pick_count(g);
    if (one_in(g, 2))
        tastes->type = type;
}

static bool generate(uint64_t seed, enum theme theme, const struct tree *tree,
                     struct sample *sample)
{
    static const uint16_t sizes[] = {100, 200, 250, 300, 400, 500, 600, 1000};
    struct generator g = {0};
    choices_init(&g.choices, seed, tree, &sample->tree);
    module_init(&g.module);

    choices_enter(&g.choices, TOKEN_OTHER);
    pick_launch(&g, theme);
    g.max_size = PICK_FROM(&g, sizes);
    pick_tastes(&g);
    choices_leave(&g.choices);

    choices_enter(&g.choices, TOKEN_OTHER);
    if (has(&g, FEATURE_AGGREGATES))
        declare_record(&g);
    choices_leave(&g.choices);

    write_main(&g);
    sample->program.launch = g.launch;
    return module_finish(&g.module, &sample->program) && !g.choices.is_too_large;
}

void generate_from_seed(uint64_t seed, enum theme theme, struct sample *sample)
{
    while (!generate(seed, theme, NULL, sample))
        seed += UINT64_C(1) << 48;
}

bool generate_from_tree(const struct tree *tree, struct sample *sample)
{
    return generate(0, THEME_ANY, tree, sample);
}

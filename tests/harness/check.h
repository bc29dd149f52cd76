/* The harness of the C tests.
 *
 * A test program is a list of TEST functions; the harness supplies main. Each test runs in a
 * process of its own, so it may set the environment, and a crash fails only that test. The results
 * are printed as TAP. Arguments select the tests whose names contain one of them. */
#ifndef TESTS_HARNESS_CHECK_H
#define TESTS_HARNESS_CHECK_H

#include "util/macros.h"

/* Adds a test, for tests that come from a table or a folder. Call it from a TEST_LIST. */
void check_add(const char *name, void (*run)(const void *argument), const void *argument);

_Noreturn void check_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
void check_equal(const char *file, int line, const char *text, uint64_t actual, uint64_t expected);
void check_contains(const char *file, int line, const char *text, const char *part);

/* Has a failed check call `handler` after its message, before the process ends. */
void check_on_failure(void (*handler)(void));

/* Collects standard error until check_end_capture, which returns it; the harness owns the text. */
void check_begin_capture(void);
const char *check_end_capture(void);

/* The next number from a seeded generator. */
uint64_t check_random(uint64_t *state);

#define TEST_LIST(name) __attribute__((constructor)) static void name(void)

#define TEST(name)                                 \
    static void test_##name(const void *argument); \
    TEST_LIST(add_##name)                          \
    {                                              \
        check_add(#name, test_##name, NULL);       \
    }                                              \
    static void test_##name(MAYBE_UNUSED const void *argument)

#define FAIL(...) check_fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))
#define CHECK_EQUAL(actual, expected) \
    check_equal(__FILE__, __LINE__, #actual, (uint64_t)(actual), (uint64_t)(expected))
#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)

#endif

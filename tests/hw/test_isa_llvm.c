/* Every opcode in every form survives encoding and decoding, and LLVM's assembler
 * turns our text into our bytes and writes the same text back. */
#include "tests/harness/check.h"
#include "tests/hw/isa_samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void check_round_trips(unsigned wave_size)
{
    size_t count;
    struct isa_sample *samples = isa_make_samples(wave_size, &count);

    for (const struct isa_sample *sample = samples; sample < samples + count; sample++) {
        char text[AMD_MAX_INSTR_TEXT_B];
        struct amd_instr decoded;
        const char *reason = "another length";

        amd_print(&sample->instr, wave_size, text);
        if (amd_decode(sample->words, sample->word_count, wave_size, &decoded, &reason) !=
            sample->word_count)
            FAIL("%s: %s", text, reason);

        /* Both were cleared as bytes, padding included. */
        if (memcmp((const char *)&decoded, (const char *)&sample->instr, sizeof(decoded)) != 0)
            FAIL("%s decodes to something else", text);

        CHECK(!amd_decode(sample->words, sample->word_count - 1, wave_size, &decoded, &reason));
    }

    free(samples);
}

TEST(every_opcode_round_trips_in_wave32)
{
    check_round_trips(32);
}

TEST(every_opcode_round_trips_in_wave64)
{
    check_round_trips(64);
}

static void write_source(int file, const struct isa_sample *samples, size_t count,
                         unsigned wave_size)
{
    FILE *source = fdopen(file, "w");
    CHECK(source);

    for (size_t i = 0; i < count; i++) {
        char text[AMD_MAX_INSTR_TEXT_B];

        amd_print(&samples[i].instr, wave_size, text);
        fprintf(source, "%s\n", text);
    }

    CHECK(fclose(source) == 0);
}

/* We write a number where LLVM has names for these opcodes' fields, or names that lose bits. */
static bool may_be_respelled(enum amd_op op)
{
    return op == AMD_S_SENDMSG || op == AMD_S_SENDMSGHALT || op == AMD_S_WAITCNT_DEPCTR ||
           op == AMD_DS_SWIZZLE_B32;
}

/* `line` is LLVM's: a tab, the text, and "; encoding: [0x01,0x02...]". */
static bool agrees(const struct isa_sample *sample, unsigned wave_size, const char *line)
{
    char text[AMD_MAX_INSTR_TEXT_B];
    char bytes[AMD_MAX_INSTR_TEXT_B];
    size_t text_length = amd_print(&sample->instr, wave_size, text);
    size_t length = 0;

    for (unsigned i = 0; i < sample->word_count * 4; i++) {
        unsigned byte = (sample->words[i / 4] >> (i % 4 * 8)) & UINT8_MAX;
        length += sprintf(bytes + length, "%c0x%02x", i ? ',' : '[', byte);
    }
    sprintf(bytes + length, "]");

    const char *rest = strncmp(line + 1, text, text_length) == 0 ? line + 1 + text_length : "";
    bool same_text = rest[strspn(rest, " ")] == ';';
    if (strstr(line, bytes) && (same_text || may_be_respelled(sample->instr.op)))
        return true;

    fprintf(stderr, "ours:\t%s %s\nLLVM's:%s", text, bytes, line);
    return false;
}

/* LLVM writes two spaces after the mnemonics of some image instructions. */
static void drop_second_space(char *line)
{
    char *space = strchr(line, ' ');
    if (space && space[1] == ' ')
        memmove(space, space + 1, strlen(space));
}

static void check_against_llvm(unsigned wave_size)
{
    size_t count;
    struct isa_sample *samples = isa_make_samples(wave_size, &count);
    char path[] = "/tmp/scoria-isa-XXXXXX";
    char line[2 * AMD_MAX_INSTR_TEXT_B];

    write_source(mkstemp(path), samples, count, wave_size);
    snprintf(line, sizeof(line),
             "llvm-mc-19 -arch=amdgcn -mcpu=gfx1030 -mattr=+wavefrontsize%u -show-encoding %s",
             wave_size, path);
    FILE *output = popen(line, "r");
    CHECK(output);

    /* After a refused line the output is out of step, so stop comparing at the first difference. */
    size_t agreed = 0;
    bool in_step = true;
    while (fgets(line, sizeof(line), output)) {
        if (in_step && agreed < count && strstr(line, "; encoding:")) {
            drop_second_space(line);
            in_step = agrees(&samples[agreed], wave_size, line);
            agreed += in_step;
        }
    }

    int status = pclose(output);
    unlink(path);
    free(samples);
    CHECK_EQUAL(status, 0);
    CHECK_EQUAL(agreed, count);
}

TEST(llvm_agrees_in_wave32)
{
    check_against_llvm(32);
}

TEST(llvm_agrees_in_wave64)
{
    check_against_llvm(64);
}

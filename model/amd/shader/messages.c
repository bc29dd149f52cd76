/* s_sendmsg: how a wave of a draw asks for room for its exports, or reports what it has emitted. */
#include "model/amd/shader/ports.h"
#include "model/amd/shader/wave.h"

#include <stdlib.h>

enum {
    MAX_EMITTED_VERTICES = 1024, /* By one thread */

    /* Enough for each lane to emit and cut all its vertices alone, in every stream. */
    MAX_LOGGED_MESSAGES = STREAM_COUNT * MAX_LANES * MAX_EMITTED_VERTICES * 2,
};

static void allocate(struct wave *wave)
{
    struct geometry_port *port = wave->group->ports.geometry;
    uint32_t request = wave->scalars[AMD_REG_M0];
    unsigned vertices = FIELD_GET(GS_ALLOC_REQ__VERTICES, request);
    unsigned primitives = FIELD_GET(GS_ALLOC_REQ__PRIMITIVES, request);

    if (!port || port->allocated || wave->index)
        wave_fault(wave, "bad-message",
                   "only the first wave of a primitive shader sends GS_ALLOC_REQ, and only once");
    if (MAX(vertices, primitives) > port->thread_count)
        wave_fault(wave, "bad-message", "%u threads cannot export %u vertices and %u primitives",
                   port->thread_count, vertices, primitives);

    port_allocate(port, vertices, primitives);
}

static void append(struct wave *wave, struct gs_log *log, struct gs_message message)
{
    if (log->count == MAX_LOGGED_MESSAGES)
        wave_fault(wave, "bad-message", "a thread has emitted more than %d vertices",
                   MAX_EMITTED_VERTICES);

    if (log->count == log->capacity) {
        size_t capacity = 2 * log->capacity + 1;
        struct gs_message *messages = reallocarray(log->messages, capacity, sizeof(*messages));
        if (!messages)
            wave_fault(wave, "out-of-memory", "the host has no memory for a wave's messages");

        log->messages = messages;
        log->capacity = capacity;
    }
    log->messages[log->count++] = message;
}

/* A shader may cut any number of empty strips, so only what has an effect is kept. */
static void log_message(struct wave *wave, struct gs_log *log, uint32_t word)
{
    struct gs_message message = {
        .lanes = wave_exec(wave),
        .stream = FIELD_GET(SENDMSG__STREAM, word),
        .emits = FIELD_GET(SENDMSG__GS_EMIT, word),
        .cuts = FIELD_GET(SENDMSG__GS_CUT, word),
    };
    uint64_t *in_strip = &log->lanes_in_strip[message.stream];

    if (message.emits)
        *in_strip |= message.lanes;
    if (!(message.emits || message.cuts) || !(message.lanes & *in_strip))
        return;

    if (message.cuts)
        *in_strip &= ~message.lanes;
    append(wave, log, message);
}

static void send_to_geometry_unit(struct wave *wave, uint32_t message)
{
    struct gs_log *logs = wave->group->ports.gs_logs;
    if (!logs || logs[wave->index].done)
        wave_fault(wave, "bad-message", "only a legacy geometry shader sends it, until GS_DONE");

    struct gs_log *log = &logs[wave->index];
    if ((uint8_t)wave->scalars[AMD_REG_M0] != log->wave_id)
        wave_fault(wave, "bad-message", "M0 does not hold the wave's id, %u", log->wave_id);

    log_message(wave, log, message);
    if (FIELD_GET(SENDMSG__MESSAGE, message) != MSG_GS_DONE)
        return;

    const struct wait_queue *stores = &wave->waits.queues[QUEUE_STORES];
    if (stores->next != stores->oldest)
        wave_fault(wave, "missing-wait", "GS_DONE needs s_waitcnt_vscnt 0 for the ring's stores");
    log->done = true;
}

static const struct step *run_message(struct wave *wave, const struct step *step)
{
    uint32_t message = step->instr.immediate;
    unsigned kind = FIELD_GET(SENDMSG__MESSAGE, message);

    if (message == AMD_MSG_GS_ALLOC_REQ)
        allocate(wave);
    else if (kind == MSG_GS || kind == MSG_GS_DONE)
        send_to_geometry_unit(wave, message);
    else
        wave_fault(wave, "unknown-operand", "the model lacks the message 0x%x", message);
    return step + 1;
}

void message_prepare(struct step *step)
{
    step->run = run_message;
}

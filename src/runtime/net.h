/* A running program. In the arena a net is followed by its state. */
#ifndef SNUG_RUNTIME_NET_H
#define SNUG_RUNTIME_NET_H

#include "runtime/program.h"

struct snug_net {
    const snug_program *program;
    uint8_t *head;
    const snug_hooks *hooks;
    void *external_context;
    int32_t failed_operator;
    uint32_t loop_iterations; /* in this invoke */
};

/* The room that a net takes on a target. */
#define SNUG_NET_BYTES(pointer_bytes) (8 * (pointer_bytes))

/* Sets up the net at `net`, then runs the program's start and reset entries. */
snug_status snug_begin(snug_net *net, const snug_program *program, void *head, const snug_hooks *hooks,
                       void *external_context);

/* snug_start, with what custom operators see while the net starts. */
snug_status snug_start_hooked(const snug_program *program, const snug_hooks *hooks, void *external_context, void *arena,
                              size_t arena_bytes, snug_net **net);

/* Runs entries [first, end) of the schedule. */
snug_status snug_execute(snug_net *net, uint32_t first, uint32_t end);

static inline uint8_t *snug_net_state(const snug_net *net) { return (uint8_t *)net + net->program->layout->net_bytes; }

static inline void snug_net_bases(const snug_net *net, uint8_t *bases[SNUG_REGION_COUNT]) {
    bases[SNUG_REGION_HEAD] = net->head;
    bases[SNUG_REGION_STATE] = snug_net_state(net);
    bases[SNUG_REGION_MODEL] = (uint8_t *)net->program->model;
    bases[SNUG_REGION_TABLES] = (uint8_t *)net->program->tables;
}

snug_tensor snug_describe_tensor(const snug_net *net, const snug_tensor_record *record);

#endif

/* A running program. In the arena a net is followed by its state. */
#ifndef SNUG_RUNTIME_NET_H
#define SNUG_RUNTIME_NET_H

#include "runtime/program.h"

/* A net in a shared arena is run, and its tensors are found, through these, so that no other net links their code. */
typedef struct snug_tenant_calls {
    snug_status (*execute)(snug_net *net, uint32_t first, uint32_t end, uint32_t rows); /* as snug_execute_rows */
    void *(*locate)(const snug_net *net, const snug_tensor_record *record);
    void (*cancel)(snug_net *net);
} snug_tenant_calls;

struct snug_net {
    const snug_program *program;
    uint8_t *head;
    const snug_hooks *hooks;
    void *external_context;
    int32_t failed_operator;
    uint32_t loop_iterations;        /* in this invoke */
    const snug_tenant_calls *tenant; /* NULL unless it is in a shared arena */
    uint16_t paused_entry;
    uint16_t paused_row; /* 1 + the row at which that entry goes on; 0 unless an invoke is paused */
};

/* The room that a net takes on a target. */
#define SNUG_NET_BYTES(pointer_bytes) (8 * (pointer_bytes))

/* Clears the state of a net whose fields are set, then runs the program's start and reset entries. */
snug_status snug_begin(snug_net *net);

/* snug_start, with what custom operators see while the net starts. */
snug_status snug_start_hooked(const snug_program *program, const snug_hooks *hooks, void *external_context, void *arena,
                              size_t arena_bytes, snug_net **net);

/* Runs entries [first, end) of the schedule. */
snug_status snug_execute(snug_net *net, uint32_t first, uint32_t end);

/* As snug_execute with these bases, but pauses after `rows` and goes on from a pause. With SNUG_ALL_ROWS it does
 * neither. */
enum { SNUG_ALL_ROWS = 0 };
snug_status snug_execute_rows(snug_net *net, uint8_t *const *bases, uint32_t first, uint32_t end, uint32_t rows);

static inline uint8_t *snug_net_state(const snug_net *net) { return (uint8_t *)net + net->program->layout->net_bytes; }

static inline void snug_net_bases(const snug_net *net, uint8_t *bases[SNUG_REGION_COUNT]) {
    bases[SNUG_REGION_HEAD] = net->head;
    bases[SNUG_REGION_STATE] = snug_net_state(net);
    bases[SNUG_REGION_MODEL] = (uint8_t *)net->program->model;
    bases[SNUG_REGION_TABLES] = (uint8_t *)net->program->tables;
}

snug_tensor snug_describe_tensor(const snug_net *net, const snug_tensor_record *record);

#endif

/* A program's format. Everything but snug_program itself is fixed-width and free of addresses, so that it is the same
 * bytes on every target, and can be constant data. Fields named `_at` are offsets from `tables`, so they are negative.
 */
#ifndef SNUG_RUNTIME_PROGRAM_H
#define SNUG_RUNTIME_PROGRAM_H

#include "kernels/call.h"
#include <snug/snug.h>

/* Generated C asserts this, so that it is never built with a runtime that would misread it. */
#define SNUG_PROGRAM_FORMAT 2

enum { SNUG_MAX_KERNELS = 256 };

/* Followed by `operand_count` snug_refs, then the kernel's parameters. */
typedef struct snug_step {
    uint8_t kernel; /* index into snug_program.kernels */
    uint8_t builtin_code;
    uint16_t operator_index;
    uint16_t rows;
    uint16_t operand_count;
} snug_step;

static inline const snug_ref *snug_step_operands(const snug_step *step) { return (const void *)(step + 1); }
SNUG_SPECIALIZED const void *snug_step_params(const snug_step *step) {
    return snug_step_operands(step) + step->operand_count;
}

/* An entry of the schedule: the offset of a record, with its kind in the low two bits. */
typedef int32_t snug_entry;
enum {
    SNUG_ENTRY_STEP,        /* a snug_step, whose rows may be run in any number of calls */
    SNUG_ENTRY_ATOMIC_STEP, /* a snug_step that has no carry, so must be run in one */
    SNUG_ENTRY_GROUP,       /* a snug_fused_group (group.h) */
    SNUG_ENTRY_KINDS = 4
};

/* Returned by a control-flow kernel whose first parameter, a uint32_t, is the entry at which to go on. */
#define SNUG_JUMP SNUG_STATUS_RESERVED

typedef struct snug_tensor_record {
    snug_ref data, dims, name, channel_scales; /* any may be SNUG_ABSENT */
    uint32_t bytes;
    float scale;
    int32_t zero_point;
    uint16_t index;
    uint8_t type;
    uint8_t rank_and_axis; /* the rank in the low half, and the channel axis in the high half */
} snug_tensor_record;

/* State is zeroed at the start. What these describe is filled again at every reset. */
typedef struct snug_state_record {
    uint32_t offset, bytes;
    uint32_t fill;        /* repeated in every word */
    int32_t tensor_index; /* of a variable tensor in the main subgraph, or -1 */
} snug_state_record;

typedef struct snug_layout {
    uint32_t arena_bytes, head_bytes, state_bytes;
    /* Entries [0, reset_entry) run at the start, [reset_entry, invoke_entry) at a reset, and the rest in an invoke. */
    int32_t entries_at;
    int32_t tensors_at; /* inputs, outputs, then kept tensors */
    int32_t states_at;
    uint16_t reset_entry, invoke_entry, entry_count;
    uint16_t input_count, output_count, tensor_count;
    uint16_t state_count;
    uint8_t net_bytes;   /* the room for the net, which its state follows */
    uint8_t extra_bases; /* if not 0, a snug_extras follows, and the program runs only in a shared arena */
} snug_layout;

enum { SNUG_MAX_FAST_REGIONS = 3 };

/* A program's bases beyond SNUG_REGION_COUNT: its fast regions, its external inputs, then its external outputs. */
typedef struct snug_extras {
    uint32_t region_bytes[SNUG_MAX_FAST_REGIONS];
    uint32_t external_inputs, external_outputs; /* a bit for each position */
    uint16_t region_count;
    uint16_t alignment; /* the least that its kernels need of an external tensor */
} snug_extras;

static inline const snug_extras *snug_extras_of(const snug_layout *layout) {
    static const snug_extras none = {0};
    return layout->extra_bases ? (const void *)(layout + 1) : &none;
}

struct snug_program {
    snug_kernel *const *kernels;
    const uint8_t *tables; /* their end */
    const uint8_t *model;  /* NULL when compiled */
    const snug_layout *layout;
};
enum { SNUG_PROGRAM_POINTERS = 4 };

SNUG_SPECIALIZED const void *snug_table_data(const snug_program *program, int32_t at) { return program->tables + at; }

#endif

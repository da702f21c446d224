/* Sliding windows. The steps that the operators have declared for a whole window are rewritten to make only the rows
 * that a hop changes, and the planner then sees ordinary steps. The passes below run in order. */
#ifndef SNUG_HOPS_HOPS_H
#define SNUG_HOPS_HOPS_H

#include "builder/lists.h"

/* Later steps always run whole, which bounds the time and memory that choosing takes. */
enum { SNUG_MAX_HOP_STEPS = 256 };

/* Bytes of a tensor, or rows of a step. */
typedef struct snug_hop_range {
    uint32_t first, end;
} snug_hop_range;

static inline uint32_t snug_range_size(snug_hop_range range) {
    return range.end > range.first ? range.end - range.first : 0;
}

/* A step is split into up to three parts: one for each end of the window, and one that runs at a reset to make the rows
 * that a window of zeros would have left. */
typedef enum snug_hop_side { SNUG_OLD_END, SNUG_NEW_END, SNUG_PRIMING, SNUG_HOP_SIDES } snug_hop_side;

/* How a step's output depends on where its inputs lie in time. */
typedef enum snug_hop_kind {
    SNUG_HOP_OPAQUE,   /* it is never split */
    SNUG_HOP_CONSTANT, /* it reads only constants, as a step that expands weights does */
    SNUG_HOP_ROWS,     /* every row is the same function of the rows that it reaches */
    SNUG_HOP_LAYER,    /* the same, and it may read constant steps' results whole, as weights */
    SNUG_HOP_ELEMENTS, /* output and inputs advance in proportion, whatever its rows */
    SNUG_HOP_COPY      /* a strided copy, whose input advances by `copy_stride` in each period */
} snug_hop_kind;

typedef enum snug_keeping { SNUG_KEEP_NOTHING, SNUG_KEEP_NEW_END, SNUG_KEEP_BOTH_ENDS, SNUG_KEEPINGS } snug_keeping;

/* The window, or the output of one step. */
typedef struct snug_hop_tensor {
    /* From snug_open_hops. */
    uint32_t bytes;
    uint32_t period; /* a shift must be a multiple of these bytes */
    uint32_t copy_stride;
    uint32_t work; /* of the whole step, roughly in cycles */
    uint16_t value;
    uint8_t kind;
    bool is_wanted_whole; /* by the caller, or by a step that is never split */
    bool is_narrow;       /* its step reads only a small part of an input */

    /* From snug_follow_time. A steady byte is one that no padding touches. Wherever two steady bytes lie `shift` apart,
     * the earlier takes the later one's value at each hop. */
    uint32_t shift; /* 0 if nothing of the tensor can be reused */
    snug_hop_range steady;
    bool is_misaligned; /* an input shifts, but not by whole strides or periods of this step */

    /* From snug_choose_kept. */
    snug_hop_range held[SNUG_HOP_SIDES]; /* by each side's memory; a side that has none uses the new end's */
    snug_hop_range made[SNUG_HOP_SIDES]; /* rows */
    snug_hop_range kept;                 /* the bytes that come from earlier hops; the new end's memory is then state */
    uint8_t keeping;

    /* From snug_split_steps. */
    uint16_t token; /* of kept bytes: the empty value that their latest writer wrote */
    snug_ref homes[SNUG_HOP_SIDES];
} snug_hop_tensor;

typedef struct snug_hops {
    snug_node *main;
    snug_graph graph;         /* as the operators declared it */
    snug_hop_tensor *tensors; /* the window, then one for each of the first `step_count` steps */
    uint32_t step_count;
} snug_hops;

/* The time axis of input 0: the outermost that is longer than 1. */
typedef struct snug_time_axis {
    int32_t axis;
    uint32_t steps, step_bytes;
} snug_time_axis;

snug_time_axis snug_find_time_axis(const snug_model_tensor *input);

/* survey.c: classifies up to `most_steps` steps of a prepared model whose input 0 is the value `window`. */
snug_status snug_open_hops(snug_hops *hops, snug_node *main, uint32_t window, uint32_t most_steps);

/* follow.c: finds what shifts when the window does so by these bytes. */
void snug_follow_time(const snug_hops *hops, uint32_t shift);

typedef enum snug_hop_goal { SNUG_HOP_FOR_RAM, SNUG_HOP_FOR_SPEED, SNUG_HOP_WITHIN_BYTES } snug_hop_goal;

typedef struct snug_hop_cost {
    uint64_t work;
    uint64_t kept_bytes;    /* all the state that hops need, with the window */
    uint64_t working_bytes; /* a guess at the rest */
} snug_hop_cost;

/* keep.c: decides which rows are kept and which are made. `most_kept_bytes` is for SNUG_HOP_WITHIN_BYTES. */
snug_hop_cost snug_choose_kept(const snug_hops *hops, snug_hop_goal goal, uint32_t most_kept_bytes);

/* split.c: replaces the steps. `window` describes the whole input 0, and `newest` is the value that now feeds it. */
snug_status snug_split_steps(snug_hops *hops, const snug_model_tensor *window, snug_ref newest);

/* NULL for a value that is neither the window nor the output of a step that can be split. */
static inline snug_hop_tensor *snug_hop_tensor_of(const snug_hops *hops, uint32_t value) {
    uint32_t producer = hops->graph.values[value].producer;
    if (value == hops->tensors->value) return hops->tensors;
    return producer < hops->step_count && hops->tensors[1 + producer].value == value ? &hops->tensors[1 + producer]
                                                                                     : NULL;
}

static inline snug_step *snug_hop_record(const snug_hops *hops, const snug_graph_step *step) {
    return (void *)(hops->main->builder->arena->tail_end + step->record_at);
}

static inline int64_t snug_floor_quotient(int64_t dividend, uint32_t divisor) {
    return divisor == 1 ? dividend : (dividend < 0 ? dividend - (divisor - 1) : dividend) / divisor;
}

/* The bytes of an input that some of a step's rows may read. */
static inline snug_hop_range snug_bytes_reached(const snug_graph *graph, const snug_use_record *use,
                                                snug_hop_range rows) {
    snug_span span = snug_span_of(graph, use);
    uint32_t bytes = graph->values[use->value].bytes;
    if (!span.rows) return (snug_hop_range){0, bytes};
    int64_t first = snug_floor_quotient((int64_t)rows.first * span.stride + span.start, span.divisor);
    int64_t end = snug_floor_quotient((int64_t)(rows.end - 1) * span.stride + span.start, span.divisor) + span.extent;
    if (first < 0) first = 0;
    if (end > span.rows) end = span.rows;
    uint32_t row_bytes = bytes / span.rows;
    return first < end ? (snug_hop_range){(uint32_t)first * row_bytes, (uint32_t)end * row_bytes} : (snug_hop_range){0};
}

/* True if the step stays as it was declared, and so needs its inputs whole. */
static inline bool snug_runs_whole(const snug_hop_tensor *tensor) {
    return !snug_range_size(tensor->kept) && !tensor->is_narrow &&
           snug_range_size(tensor->held[SNUG_NEW_END]) == tensor->bytes;
}

#endif

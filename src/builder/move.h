/* What the operators that only move data share: their checks, their choice of rows, and their reach. */
#ifndef SNUG_BUILDER_MOVE_H
#define SNUG_BUILDER_MOVE_H

#include "builder/arguments.h"
#include "builder/step.h"
#include "kernels/portable/runtime_args.h"

/* An extent worked out in 64 bits. One that is too large stays too large for snug_resolve_shape. */
static inline int32_t snug_extent(int64_t extent) { return extent > INT32_MAX ? INT32_MAX : (int32_t)extent; }

static inline uint32_t snug_element_bytes(const snug_arg *arg) { return snug_type_bytes(arg->tensor.type); }

/* The size of parameters whose last member is an array, with only its first `count` entries. */
#define SNUG_BYTES_UP_TO(params, array, count) \
    ((uint32_t)((const char *)((params).array + (count)) - (const char *)&(params)))

/* Fetches an output that holds elements of `input`'s type, which must be whole bytes, and resolves its shape. */
snug_status snug_moved_output(snug_node *node, uint32_t position, const snug_arg *input, const snug_shape *shape,
                              snug_arg *output);

/* Makes an output that has no elements. */
snug_status snug_empty_output(snug_node *node, const snug_arg *output);

/* Makes every element of an output the one in `value`, or zero bytes if that is not present. */
snug_status snug_emit_fill(snug_node *node, const snug_arg *output, const snug_arg *value);

/* The rows to write in: the input's if they divide the outer axes that both have, and otherwise the output's own. */
uint32_t snug_moved_rows(const snug_arg *input, const snug_arg *output);

/* Bytes [first, end) of a tensor. */
typedef struct snug_byte_span {
    uint32_t first, end;
} snug_byte_span;

/* A span of an input that covers all that is read for a span of the output; an empty one if nothing is. */
typedef snug_byte_span snug_span_source(const void *context, snug_byte_span output);

/* Adds an input to a step of `rows` rows, with the tightest reach that covers what `source` says it reads. */
void snug_read_spans(snug_node *node, const snug_arg *input, const snug_move *move, uint32_t rows,
                     snug_span_source *source, const void *context);

/* Begins a step that moves runs, adds its output and input, and fills in `params`' first member. The input's reach is
 * found by asking `find`, as the kernel will; without one, the input is read whole. The output must not be empty. */
void snug_begin_move(snug_node *node, snug_kernel_id kernel, const snug_arg *input, const snug_arg *output,
                     snug_move *params, snug_run_finder *find);

/* Describes an input that is not empty, and the list of its axes in input 1, which arrives as the model runs. */
snug_status snug_describe_listed_axes(snug_node *node, const snug_arg *input, snug_listed_axes *described);

/* An output as a walk over its input, in elements. */
typedef struct snug_walk {
    int32_t start, rank;
    snug_strided_axis axes[SNUG_MAX_STRIDED_AXES]; /* outermost first */
} snug_walk;

/* The walk that visits a tensor in order. */
snug_walk snug_plain_walk(const snug_shape *shape);

/* Keeps `extent` indices of an axis, `step` apart from `first` on. They must all exist. */
void snug_narrow_walk(snug_walk *walk, int32_t axis, int32_t first, int32_t extent, int32_t step);

/* As snug_moved_output. False if nothing is left to make, because the output is empty or the load has failed. */
bool snug_open_walked_output(snug_node *node, const snug_arg *input, uint32_t position, const snug_shape *shape);

/* Makes the output at `position`, of a shape with as many elements as the walk visits: as the input itself if the walk
 * changes nothing, and otherwise by a strided copy. It may overwrite `walk`. */
snug_status snug_emit_walk(snug_node *node, const snug_arg *input, snug_walk *walk, uint32_t position,
                           const snug_shape *shape);

#endif

/* What rules share to find a pattern and to take it over. */
#ifndef SNUG_REWRITE_PATTERN_H
#define SNUG_REWRITE_PATTERN_H

#include "builder/lookup.h"
#include "builder/rules.h"
#include "builder/step.h"

/* A search for readers looks at this many operators, which keeps loading time linear. */
enum { SNUG_READER_WINDOW = 24 };

static inline void snug_add_match(snug_match *match, const snug_node *node) {
    match->positions[match->count++] = (uint16_t)node->index;
}

/* True if the node, which has one output, is to make only a part of it; see kept_slice.c. */
bool snug_is_narrowed(const snug_node *node);

/* True for a node that a rule may take over: it is needed and not narrowed, a listed built-in operator serves it, and
 * it has as many arguments as that operator wants. */
bool snug_may_take_over(const snug_node *node);

/* Moves `later` on to the next operator. False at the end of the subgraph or of the window after `node`, and at an
 * operator that has very many arguments or that overwrites a constant. */
bool snug_look_ahead(const snug_node *node, snug_node *later);

/* True for the operators whose every result depends only on the elements in its place, after broadcasting. */
bool snug_works_on_each_element(uint32_t code);

/* False for such a node if it only chooses among its inputs, and the loader must convert one of them first. */
bool snug_needs_no_conversion(const snug_node *elementwise);

/* For a later operator's arguments. They change nothing and never fail the load. */

void snug_peek_declared(const snug_node *node, int32_t tensor, snug_model_tensor *declared);

/* Describes a tensor if it is a dense constant whose values are at hand. */
bool snug_peek_constant(const snug_node *node, int32_t tensor, snug_model_tensor *constant);

/* Reads an input that is such a constant, of exactly `count` int32 values. */
bool snug_peek_ints(const snug_node *node, uint32_t position, uint32_t count, int32_t *values);

/* Reads the order of a TRANSPOSE whose input has this rank. */
bool snug_peek_permutation(const snug_node *transpose, int32_t rank, int32_t *order);

/* Describes an output if it is a plain activation with one scale at most, that nothing has made yet, and that is
 * declared with `shape` or can be given it. `shape` may be NULL for any. */
bool snug_peek_output(const snug_node *node, uint32_t position, const snug_shape *shape, snug_arg *output);

/* False if an input's quantization differs from an output's of its type. Between the two, the loader gives an operator
 * that only moves or chooses values a step that converts them, which a rule must not leave out. */
bool snug_keeps_quantization(const snug_node *node);

/* Finds the operator that reads the node's one output. False unless it is the only use of that tensor, is near, and may
 * be taken over. */
bool snug_find_only_reader(const snug_node *node, snug_node *reader);

/* Has the walk pass over the matched operators. The rule must make whichever of their outputs others read. */
void snug_skip_matched(const snug_node *node, const snug_match *match);

/* Gives a tensor that snug_peek_output accepted any shape, whatever it is declared with. */
snug_status snug_impose_shape(snug_node *node, int32_t tensor, const snug_shape *shape);

/* As snug_defer_with_note, for a later operator's output, which takes the shape in `output`. */
snug_status snug_defer_peeked(snug_node *node, const snug_arg *output, const void *note, uint32_t bytes);

/* An `emit` that defers the node's one output. */
snug_status snug_leave_to_readers(snug_node *node, const snug_match *match);

#endif

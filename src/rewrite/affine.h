/* Follows an integer back through the operators that made it, to show how it depends on some earlier one. */
#ifndef SNUG_REWRITE_AFFINE_H
#define SNUG_REWRITE_AFFINE_H

#include "builder/node.h"

/* scale * (an element of a tensor) + offset, modulo 2^32. A constant has a scale of 0. */
typedef struct snug_affine {
    int32_t tensor;
    uint32_t element;
    uint32_t scale, offset;
} snug_affine;

/* For an element of one of the node's inputs. It fails the load if the searches of a model take too long. */
snug_affine snug_trace_affine(snug_node *node, uint32_t position, uint32_t element);

/* True if the two differ by a constant. */
static inline bool snug_move_together(const snug_affine *a, const snug_affine *b) {
    return a->scale == b->scale && (!a->scale || (a->tensor == b->tensor && a->element == b->element));
}

#endif

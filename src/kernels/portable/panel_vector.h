/* A dense layer of one int8 vector, by panels. Each weight is used once, so preparing a panel would not pay: the loops
 * read the filters as they are, and only sum. */
#ifndef SNUG_KERNELS_PORTABLE_PANEL_VECTOR_H
#define SNUG_KERNELS_PORTABLE_PANEL_VECTOR_H

#include "kernels/portable/panel.h"

/* Decoded filters are staged this many weights at a time. */
enum { SNUG_VECTOR_STRETCH = 64 };

typedef struct snug_vector_loops {
    snug_row_sums *sum_plain, *sum_halved;
    /* Makes the panel's outputs from its sums, which have no bias yet. */
    void (*finish)(const snug_panel *panel, const int32_t *sums, int8_t *output);
} snug_vector_loops;

void snug_finish_panel_sums(const snug_panel *panel, const int32_t *sums, int8_t *output);

/* The work in scratch is a panel's sums. A carry follows the filter's operands, with room for whole panels' sums. */
typedef struct snug_panel_vector_params {
    snug_panel_params panel;
    uint32_t row_values;
} snug_panel_vector_params;

snug_status snug_vector_by_panels(const snug_call *call, const snug_vector_loops *loops);

#endif

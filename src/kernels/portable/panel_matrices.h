/* Batches of matrix products by panels. The right matrices are plain, and may have a zero point. */
#ifndef SNUG_KERNELS_PORTABLE_PANEL_MATRICES_H
#define SNUG_KERNELS_PORTABLE_PANEL_MATRICES_H

#include "kernels/portable/matrices.h"
#include "kernels/portable/panel.h"

typedef struct snug_panel_matmul_params {
    snug_panel_params panel;
    snug_matrices matrices;
    uint32_t batch; /* the vectors of a transposed left matrix that scratch holds */
} snug_panel_matmul_params;

snug_status snug_matmul_by_panels(const snug_call *call, const snug_panel_loops *loops);

#endif

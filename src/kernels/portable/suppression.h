/* Non-maximum suppression of float boxes, each given as two opposite corners: y, x, y, x. */
#ifndef SNUG_KERNELS_PORTABLE_SUPPRESSION_H
#define SNUG_KERNELS_PORTABLE_SUPPRESSION_H

#include "kernels/call.h"

typedef struct snug_suppression_params {
    uint32_t boxes, places;
} snug_suppression_params;

enum {
    SNUG_SUPPRESSION_INDICES,
    SNUG_SUPPRESSION_KEPT_SCORES, /* may be absent */
    SNUG_SUPPRESSION_COUNT,
    SNUG_SUPPRESSION_BOXES,
    SNUG_SUPPRESSION_SCORES,
    SNUG_SUPPRESSION_OVERLAP_LIMIT,
    SNUG_SUPPRESSION_SCORE_LIMIT,
    SNUG_SUPPRESSION_SIGMA,   /* absent unless scores may decay */
    SNUG_SUPPRESSION_SCRATCH, /* a float for each box if they may, and then a bit for each box */
};

/* Fills the places with boxes by falling score, the lower index first among equals, and any that are left with zeros.
 * A negative sigma is SNUG_ERROR_DOMAIN. */
snug_kernel snug_suppress_boxes_f32;

#endif

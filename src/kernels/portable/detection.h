/* Picks the best boxes from a detector's anchors by greedy non-maximum suppression. Nothing is kept for each anchor:
 * candidates are found a batch at a time, and a box is decoded only when its turn comes. Ties go to the lower index. */
#ifndef SNUG_KERNELS_PORTABLE_DETECTION_H
#define SNUG_KERNELS_PORTABLE_DETECTION_H

#include "kernels/call.h"

enum {
    SNUG_DETECTED_BOXES, /* the four outputs are floats, and zero where nothing was found */
    SNUG_DETECTED_CLASSES,
    SNUG_DETECTED_SCORES,
    SNUG_DETECTED_COUNT,
    SNUG_DETECTION_OFFSETS, /* the three inputs have a line for each anchor */
    SNUG_DETECTION_SCORES,
    SNUG_DETECTION_ANCHORS,
    SNUG_DETECTION_SCRATCH /* a snug_detection_work, with room for `most_kept` boxes */
};
enum { SNUG_DETECTION_INPUTS = 3, SNUG_CANDIDATE_BATCH = 32 };

typedef struct snug_detection_input {
    uint32_t columns;
    float scale;
    int16_t zero_point;
    uint16_t type; /* float32, uint8 or int8 */
} snug_detection_input;

typedef struct snug_detection_params {
    snug_detection_input inputs[SNUG_DETECTION_INPUTS];
    float offset_scales[4]; /* offsets and anchors are the centre's y and x, then height and width */
    float least_score, most_overlap;
    uint32_t anchors;
    uint32_t classes;       /* the last columns of the scores */
    uint32_t most_found;    /* boxes in all; at least 1 */
    uint32_t most_kept;     /* boxes from one round of suppression; at least 1 and at most `most_found` */
    uint32_t slots_per_box; /* in the outputs, for its best classes; at least 1 */
} snug_detection_params;

typedef struct snug_candidate {
    float score;
    uint32_t index;
} snug_candidate;

typedef struct snug_corners {
    float low[2], high[2]; /* y, then x */
} snug_corners;

typedef struct snug_detection_work {
    snug_candidate batch[SNUG_CANDIDATE_BATCH];
    snug_corners kept[];
} snug_detection_work;

/* One round of suppression, in which an anchor has its best class's score. */
snug_kernel snug_detect_across_classes;

/* A round for each class. It fills one slot for each box, from the first on. */
snug_kernel snug_detect_within_classes;

#endif

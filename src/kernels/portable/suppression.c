#include "kernels/portable/suppression.h"

#include "kernels/elementary.h"
#include <string.h>

typedef struct box_side {
    float low, high;
} box_side;

static box_side side_of_box(const float *box, uint32_t axis) {
    float a = box[axis], b = box[axis + 2];
    return a < b ? (box_side){a, b} : (box_side){b, a};
}

/* The area that two boxes share, over the area that they cover. */
static float box_overlap_ratio(const float *first, const float *second) {
    float first_area = 1, second_area = 1, shared = 1;
    for (uint32_t axis = 0; axis < 2; axis++) {
        box_side a = side_of_box(first, axis), b = side_of_box(second, axis);
        float common = (a.high < b.high ? a.high : b.high) - (a.low > b.low ? a.low : b.low);
        if (!(common > 0)) return 0;
        first_area *= a.high - a.low;
        second_area *= b.high - b.low;
        shared *= common;
    }
    return shared > 0 ? shared / (first_area + second_area - shared) : 0;
}

typedef struct box_contest {
    const float *boxes, *scores;
    float *decayed; /* `scores`, or NULL if they do not decay */
    uint8_t *dropped;
    uint32_t count;
    float overlap_limit, score_limit, decay;
} box_contest;

static bool box_is_dropped(const box_contest *contest, uint32_t box) {
    return contest->dropped[box / 8] >> box % 8 & 1;
}
static void drop_box(const box_contest *contest, uint32_t box) {
    contest->dropped[box / 8] |= (uint8_t)(1u << box % 8);
}

/* The count of boxes if none is left. */
static uint32_t best_box_left(const box_contest *contest) {
    uint32_t best = contest->count;
    float most = contest->score_limit;
    for (uint32_t box = 0; box < contest->count; box++) {
        if (box_is_dropped(contest, box) || !(contest->scores[box] > most)) continue;
        best = box;
        most = contest->scores[box];
    }
    return best;
}

static void suppress_around_box(const box_contest *contest, uint32_t chosen) {
    drop_box(contest, chosen);
    for (uint32_t box = 0; box < contest->count; box++) {
        if (box_is_dropped(contest, box) || !(contest->scores[box] > contest->score_limit)) continue;
        float overlap = box_overlap_ratio(contest->boxes + (size_t)4 * box, contest->boxes + (size_t)4 * chosen);
        if (overlap >= contest->overlap_limit)
            drop_box(contest, box);
        else if (contest->decayed && overlap > 0)
            contest->decayed[box] *= snug_rounded_exp(contest->decay * overlap * overlap);
    }
}

snug_status snug_suppress_boxes_f32(const snug_call *call) {
    const snug_suppression_params *p = call->params;
    const float *sigma = snug_operand(call, SNUG_SUPPRESSION_SIGMA);
    void *scratch = snug_operand(call, SNUG_SUPPRESSION_SCRATCH);
    box_contest contest = {.boxes = snug_operand(call, SNUG_SUPPRESSION_BOXES),
                           .scores = snug_operand(call, SNUG_SUPPRESSION_SCORES),
                           .dropped = (uint8_t *)scratch + (sigma ? p->boxes * sizeof(float) : 0),
                           .count = p->boxes,
                           .overlap_limit = *(const float *)snug_operand(call, SNUG_SUPPRESSION_OVERLAP_LIMIT),
                           .score_limit = *(const float *)snug_operand(call, SNUG_SUPPRESSION_SCORE_LIMIT)};
    if (sigma && *sigma < 0) return SNUG_ERROR_DOMAIN;
    if (sigma && *sigma > 0 && p->boxes) {
        contest.scores = contest.decayed = memcpy(scratch, contest.scores, p->boxes * sizeof(float));
        contest.decay = -0.5f / *sigma;
    }
    memset(contest.dropped, 0, p->boxes / 8 + 1);

    uint32_t *indices = snug_operand(call, SNUG_SUPPRESSION_INDICES), kept = 0;
    float *kept_scores = snug_operand(call, SNUG_SUPPRESSION_KEPT_SCORES);
    for (uint32_t place = 0; place < p->places; place++) {
        uint32_t box = kept == place ? best_box_left(&contest) : p->boxes;
        bool found = box < p->boxes;
        indices[place] = found ? box : 0;
        if (kept_scores) kept_scores[place] = found ? contest.scores[box] : 0;
        if (found && ++kept < p->places) suppress_around_box(&contest, box);
    }
    *(uint32_t *)snug_operand(call, SNUG_SUPPRESSION_COUNT) = kept;
    return SNUG_OK;
}

#include "kernels/portable/detection.h"

#include "kernels/elements.h"
#include <math.h>
#include <string.h>

/* An index that ranks before every real candidate, so a search for those after it finds them all. */
#define NO_CANDIDATE UINT32_MAX

typedef struct detector {
    const snug_detection_params *params;
    const void *inputs[SNUG_DETECTION_INPUTS];
    snug_corners *boxes;
    float *classes, *scores;
    snug_detection_work *work;
    /* The round of suppression that is under way. */
    uint32_t first_class, end_class;
    uint32_t batched, taken, kept;
    snug_candidate latest;
} detector;

static float detection_value(const detector *d, uint32_t operand, uint32_t anchor, uint32_t column) {
    const snug_detection_input *input = &d->params->inputs[operand - SNUG_DETECTION_OFFSETS];
    const void *data = d->inputs[operand - SNUG_DETECTION_OFFSETS];
    uint32_t index = anchor * input->columns + column;
    if (input->type == SNUG_FLOAT32) return ((const float *)data)[index];
    int32_t stored = snug_get_stored(input->type == SNUG_UINT8 ? SNUG_UINT8 : SNUG_INT8, data, index);
    return (float)(stored - input->zero_point) * input->scale;
}

/* e^x to within rounding, up to e^87. Libraries differ in its last bit, which can decide whether a box is suppressed.
 */
static float box_growth(float x) {
    if (isnan(x)) return x;
    x = snug_clamp_real(x, -87, 87);
    int32_t octaves = snug_round_within(x * 1.442695f, -126, 126);
    /* ln 2 is split so that the first product is exact. */
    float rest = x - (float)octaves * 0.693359375f + (float)octaves * 2.1219444e-4f, series = 1;
    for (int32_t term = 7; term; term--) series = 1 + series * rest / (float)term;
    uint32_t power_bits = (uint32_t)(octaves + 127) << 23;
    float power;
    memcpy(&power, &power_bits, sizeof power);
    return series * power;
}

static void decode_box(const detector *d, uint32_t anchor, snug_corners *box) {
    const float *scales = d->params->offset_scales;
    for (uint32_t axis = 0; axis < 2; axis++) {
        float extent = detection_value(d, SNUG_DETECTION_ANCHORS, anchor, 2 + axis);
        float centre = detection_value(d, SNUG_DETECTION_OFFSETS, anchor, axis) / scales[axis] * extent +
                       detection_value(d, SNUG_DETECTION_ANCHORS, anchor, axis);
        extent *= box_growth(detection_value(d, SNUG_DETECTION_OFFSETS, anchor, 2 + axis) / scales[2 + axis]);
        box->low[axis] = centre - extent / 2;
        box->high[axis] = centre + extent / 2;
    }
}

static float box_area(const snug_corners *box) { return (box->high[0] - box->low[0]) * (box->high[1] - box->low[1]); }

/* Intersection over union. */
static float box_overlap(const snug_corners *a, const snug_corners *b) {
    float shared = 1;
    for (uint32_t axis = 0; axis < 2; axis++) {
        float low = a->low[axis] > b->low[axis] ? a->low[axis] : b->low[axis];
        float high = a->high[axis] < b->high[axis] ? a->high[axis] : b->high[axis];
        shared *= high > low ? high - low : 0;
    }
    return shared > 0 ? shared / (box_area(a) + box_area(b) - shared) : 0;
}

/* False for a score that is NaN. */
static bool ranks_after(snug_candidate candidate, snug_candidate earlier) {
    if (earlier.index == NO_CANDIDATE) return !isnan(candidate.score);
    return candidate.score < earlier.score || (candidate.score == earlier.score && candidate.index > earlier.index);
}

/* The best of the round's classes that ranks after `earlier`, or NO_CANDIDATE. */
static snug_candidate next_class(const detector *d, uint32_t anchor, snug_candidate earlier) {
    uint32_t background = d->params->inputs[1].columns - d->params->classes;
    snug_candidate best = {0, NO_CANDIDATE};
    for (uint32_t i = d->first_class; i < d->end_class; i++) {
        snug_candidate candidate = {detection_value(d, SNUG_DETECTION_SCORES, anchor, background + i), i};
        if ((best.index == NO_CANDIDATE || candidate.score > best.score) && ranks_after(candidate, earlier))
            best = candidate;
    }
    return best;
}

/* Fills the batch, in order, with the best anchors that rank after the latest one taken. */
static void gather_candidates(detector *d) {
    snug_candidate *batch = d->work->batch;
    d->batched = d->taken = 0;
    for (uint32_t anchor = 0; anchor < d->params->anchors; anchor++) {
        snug_candidate best = next_class(d, anchor, (snug_candidate){0, NO_CANDIDATE}), next = {best.score, anchor};
        if (best.index == NO_CANDIDATE || !(next.score >= d->params->least_score) || !ranks_after(next, d->latest))
            continue;
        uint32_t at = d->batched;
        if (at < SNUG_CANDIDATE_BATCH) d->batched++;
        for (; at && batch[at - 1].score < next.score; at--)
            if (at < SNUG_CANDIDATE_BATCH) batch[at] = batch[at - 1];
        if (at < SNUG_CANDIDATE_BATCH) batch[at] = next;
    }
}

static void begin_round(detector *d, uint32_t first_class, uint32_t end_class) {
    d->first_class = first_class;
    d->end_class = end_class;
    d->kept = 0;
    d->latest.index = NO_CANDIDATE;
    gather_candidates(d);
}

/* The round's next box that scores above `to_beat`, if there is one. Its anchor and score are then in `latest`. */
static const snug_corners *next_survivor(detector *d, const float *to_beat) {
    while (d->kept < d->params->most_kept) {
        if (d->taken == SNUG_CANDIDATE_BATCH) gather_candidates(d);
        if (d->taken == d->batched) break;
        d->latest = d->work->batch[d->taken++];
        if (to_beat && d->latest.score <= *to_beat) break;
        snug_corners *kept = d->work->kept, *box = &kept[d->kept];
        decode_box(d, d->latest.index, box);
        while (kept < box && !(box_overlap(kept, box) > d->params->most_overlap)) kept++;
        if (kept < box) continue;
        d->kept++;
        return box;
    }
    return NULL;
}

static void open_detector(const snug_call *call, detector *d) {
    *d = (detector){.params = call->params,
                    .boxes = snug_operand(call, SNUG_DETECTED_BOXES),
                    .classes = snug_operand(call, SNUG_DETECTED_CLASSES),
                    .scores = snug_operand(call, SNUG_DETECTED_SCORES),
                    .work = snug_operand(call, SNUG_DETECTION_SCRATCH)};
    for (uint32_t i = 0; i < SNUG_DETECTION_INPUTS; i++) d->inputs[i] = snug_operand(call, SNUG_DETECTION_OFFSETS + i);
    size_t slots = (size_t)d->params->most_found * d->params->slots_per_box;
    memset(d->boxes, 0, slots * sizeof *d->boxes);
    memset(d->classes, 0, slots * sizeof *d->classes);
    memset(d->scores, 0, slots * sizeof *d->scores);
}

static void fill_slot(const detector *d, uint32_t slot, const snug_corners *box, float label, float score) {
    d->boxes[slot] = *box;
    d->classes[slot] = label;
    d->scores[slot] = score;
}

snug_status snug_detect_across_classes(const snug_call *call) {
    detector d;
    open_detector(call, &d);
    begin_round(&d, 0, d.params->classes);
    for (const snug_corners *box; (box = next_survivor(&d, NULL));) {
        snug_candidate label = {0, NO_CANDIDATE};
        for (uint32_t rank = 0; rank < d.params->slots_per_box; rank++) {
            label = next_class(&d, d.latest.index, label);
            if (label.index == NO_CANDIDATE) break;
            fill_slot(&d, (d.kept - 1) * d.params->slots_per_box + rank, box, (float)label.index, label.score);
        }
    }
    *(float *)snug_operand(call, SNUG_DETECTED_COUNT) = (float)d.kept;
    return SNUG_OK;
}

snug_status snug_detect_within_classes(const snug_call *call) {
    detector d;
    open_detector(call, &d);
    uint32_t found = 0, last = d.params->most_found - 1;
    for (uint32_t label = 0; label < d.params->classes; label++) {
        begin_round(&d, label, label + 1);
        for (const snug_corners *box; (box = next_survivor(&d, found > last ? &d.scores[last] : NULL));) {
            uint32_t slot = found > last ? last : found++;
            for (; slot && d.scores[slot - 1] < d.latest.score; slot--)
                fill_slot(&d, slot, &d.boxes[slot - 1], d.classes[slot - 1], d.scores[slot - 1]);
            fill_slot(&d, slot, box, (float)label, d.latest.score);
        }
    }
    *(float *)snug_operand(call, SNUG_DETECTED_COUNT) = (float)found;
    return SNUG_OK;
}

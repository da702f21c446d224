#include "kernels/portable/history.h"

#include "kernels/elements.h"
#include <string.h>

snug_status snug_cut_frames(const snug_call *call) {
    const snug_history_params *p = call->params;
    uint8_t *output = snug_operand(call, 0), *history = snug_operand(call, 2);
    const uint8_t *input = snug_operand(call, 1);
    uint32_t recalled = p->history < p->frame ? p->history : p->frame;
    uint32_t fresh = p->history < p->step ? p->history : p->step, kept = p->history - fresh;
    for (uint32_t lane = 0; lane < p->lanes; lane++, history += p->history) {
        for (uint32_t frame = 0; frame < p->frames; frame++, input += p->step) {
            if (output) {
                memcpy(output, history, recalled);
                memcpy(output + recalled, input, p->frame - recalled);
                output += p->frame;
            }
            memmove(history, history + fresh, kept);
            memmove(history + kept, input + p->step - fresh, fresh);
        }
    }
    return SNUG_OK;
}

snug_status snug_prime_history(const snug_call *call) {
    const snug_history_params *p = call->params;
    uint32_t *primed = snug_operand(call, 0);
    uint8_t *history = snug_operand(call, 2);
    for (uint32_t at = 0; !*primed && at < p->history; at += p->step)
        memcpy(history + at, snug_operand(call, 1), p->step);
    *primed = 1;
    return SNUG_OK;
}

/* Stores a sample plus, if it overlaps one, an earlier sum. */
SNUG_SPECIALIZED void overlap_sample(snug_type type, void *sum, const void *sample, const void *earlier,
                                     bool overlaps) {
    if (type == SNUG_FLOAT32)
        *(float *)sum = *(const float *)sample + (overlaps ? *(const float *)earlier : 0);
    else
        *(int16_t *)sum =
            (int16_t)snug_saturate(type, *(const int16_t *)sample + (overlaps ? *(const int16_t *)earlier : 0));
}

SNUG_SPECIALIZED snug_status overlap_frames(snug_type type, const snug_call *call) {
    const snug_history_params *p = call->params;
    uint8_t *output = snug_operand(call, 0), *sums = snug_operand(call, 2);
    const uint8_t *input = snug_operand(call, 1);
    for (uint32_t lane = 0; lane < p->lanes; lane++, sums += p->history)
        for (uint32_t frame = 0; frame < p->frames; frame++, input += p->frame, output += p->step)
            for (uint32_t at = 0; at < p->frame; at += type == SNUG_FLOAT32 ? 4 : 2)
                overlap_sample(type, at < p->step ? output + at : sums + (at - p->step), input + at,
                               sums + (at < p->history ? at : 0), at < p->history);
    return SNUG_OK;
}

snug_status snug_overlap_frames_f32(const snug_call *call) { return overlap_frames(SNUG_FLOAT32, call); }
snug_status snug_overlap_frames_s16(const snug_call *call) { return overlap_frames(SNUG_INT16, call); }

snug_status snug_keep_cadence(const snug_call *call) {
    const snug_cadence_params *p = call->params;
    uint8_t *output = snug_operand(call, 0);
    uint32_t *invokes = snug_operand(call, 1);
    bool ready = *invokes == p->wait;
    if (++*invokes == p->wait + p->period) *invokes = p->wait;
    if (output) *output = ready;
    return ready || output ? SNUG_OK : SNUG_ERROR_NOT_READY;
}

#include "backends/arm_dsp/kernels/s16.h"

#if SNUG_HAVE_ARM_DSP

void snug_dsp_open_s16(const snug_call *call, const void *tail, snug_dsp_job *job) {
    snug_dsp_open_packed(call, tail, job);
    job->call = call;
    job->s16 = tail;
}

SNUG_DSP_APART void make_s16_lanes(const snug_dsp_job *job, uint32_t first, snug_dsp_lane *lanes) {
    const snug_dsp_s16_params *p = job->s16;
    const void *bias = snug_operand(job->call, SNUG_DSP_BIAS), *scales = snug_operand(job->call, SNUG_DSP_SCALES);
    for (uint32_t channel = first; channel < first + SNUG_DSP_LANES; channel++)
        *lanes++ = snug_dsp_make_lane(p, bias, channel, snug_channel_multiplier(&p->scales, scales, channel));
}

/* The lanes of a block, from the table if there is one and otherwise made in `room`. */
static inline const snug_dsp_lane *find_s16_lanes(const snug_dsp_job *job, const snug_dsp_lane *table, uint32_t first,
                                                  snug_dsp_lane *room) {
    if (table) return table + first;
    make_s16_lanes(job, first, room);
    return room;
}

static inline const snug_dsp_lane *s16_lane_table(const snug_dsp_job *job) {
    return job->s16->tabled ? snug_operand(job->call, SNUG_DSP_SCALES) : NULL;
}

/* Sums all but the last stretch of a deep filter into the starts of its lanes, and returns how many values that took.
 */
SNUG_DSP_APART uint32_t absorb_deep_sums(const snug_dsp_job *job, snug_dsp_dots *dots, const int16_t *input,
                                         const int8_t *weights, snug_dsp_lane *lanes) {
    uint32_t done = 0;
    for (; dots->step - done > SNUG_DSP_NARROW_PRODUCTS; done += SNUG_DSP_NARROW_PRODUCTS) {
        snug_dsp_add_group_dots_s16(dots, input + done, weights + done, SNUG_DSP_NARROW_PRODUCTS / SNUG_DSP_LANES);
        for (uint32_t i = 0; i < SNUG_DSP_LANES; i++) {
            lanes[i].start += (uint64_t)((int64_t)dots->sums[i] * (job->s16->wide ? lanes[i].weight : 1));
            dots->sums[i] = 0;
        }
    }
    return done;
}

SNUG_DSP_APART void store_s16_block(const snug_dsp_s16_params *p, const snug_dsp_lane *lane, const int32_t *sum,
                                    int16_t *out) {
    const int32_t min = p->min, max = p->max, *end = sum + SNUG_DSP_LANES;
    if (p->wide) {
        for (; sum != end; sum++, lane++) {
            int64_t total = (int64_t)(lane->start + (uint64_t)((int64_t)*sum * lane->weight));
            int32_t scaled =
                lane->bits >= 32 ? (int32_t)(total >> 32) >> (lane->bits - 32) : (int32_t)(total >> lane->bits);
            *out++ = (int16_t)snug_clamp(scaled, min, max);
        }
        return;
    }
    for (; sum != end; sum++, lane++) {
        int32_t total = snug_wrapping_add((int32_t)lane->start, *sum);
        *out++ = (int16_t)snug_clamp(snug_rescale(total, (snug_multiplier){lane->weight, lane->bits}), min, max);
    }
}

void snug_dsp_s16_vectors(const snug_dsp_job *job, const int8_t *input, int8_t *output, uint32_t count) {
    uint32_t depth = job->shape->depth / 2u, channels = job->shape->channels / 2u;
    snug_dsp_dots dots = {.step = depth, .leap = 2 * depth};
    snug_dsp_lane room[SNUG_DSP_LANES];
    const snug_dsp_lane *table = s16_lane_table(job), *lanes = NULL;
    for (uint32_t channel = 0; channel < channels; channel += SNUG_DSP_LANES) {
        if (channel > channels - SNUG_DSP_LANES) channel = channels - SNUG_DSP_LANES;
        const int8_t *weights = (const int8_t *)job->weights + channel * depth;
        const int16_t *x = (const void *)input;
        int16_t *out = (int16_t *)(void *)output + channel;
        for (uint32_t vector = 0; vector < count; vector++, x += depth, out += channels) {
            dots.sums[0] = dots.sums[1] = dots.sums[2] = dots.sums[3] = 0;
            uint32_t done = 0;
            if (!vector || depth > SNUG_DSP_NARROW_PRODUCTS) lanes = find_s16_lanes(job, table, channel, room);
            if (depth > SNUG_DSP_NARROW_PRODUCTS) {
                lanes = memmove(room, lanes, sizeof room);
                done = absorb_deep_sums(job, &dots, x, weights, room);
            }
            snug_dsp_add_dots_s16(&dots, x + done, weights + done, depth - done);
            store_s16_block(job->s16, lanes, dots.sums, out);
        }
    }
}

static inline uint32_t repeat_halfword(int32_t value) { return (uint16_t)value * 0x00010001u; }

static void clamp_s16_outputs(const snug_dsp_s16_params *p, int8_t *output, uint32_t bytes) {
    if (p->max - p->min == UINT16_MAX) return;
    if (bytes % sizeof(uint32_t)) {
        int16_t *last = (void *)(output + bytes - sizeof *last);
        *last = (int16_t)snug_clamp(*last, p->min, p->max);
    }
    uint32_t lows = repeat_halfword(p->min), highs = repeat_halfword(p->max), word, unused;
    for (const int8_t *end = output + bytes - bytes % sizeof word; output != end; output += sizeof word) {
        memcpy(&word, output, sizeof word);
        __asm__("ssub16 %1, %0, %2\n\tsel %0, %0, %2\n\tssub16 %1, %0, %3\n\tsel %0, %3, %0"
                : "+&r"(word), "=&r"(unused)
                : "r"(lows), "r"(highs)
                : "cc");
        memcpy(output, &word, sizeof word);
    }
}

void snug_dsp_clamped_s16_pairs(const snug_dsp_job *job, const snug_dsp_pieces *input, int8_t *output, uint32_t count) {
    snug_dsp_job tabled = *job;
    tabled.lanes = s16_lane_table(job);
    snug_dsp_s16_pairs(&tabled, input, output, count);
    clamp_s16_outputs(job->s16, output, 2 * count * job->shape->channels);
}

void snug_dsp_clamped_s16_taps(const snug_dsp_job *job, int8_t *output, uint32_t pixels, uint32_t pixel_step) {
    snug_dsp_job tabled = *job;
    tabled.lanes = s16_lane_table(job);
    snug_dsp_s16_lane_taps(&tabled, output, pixels, pixel_step);
    clamp_s16_outputs(job->s16, output, pixels * job->shape->channels);
}

SNUG_DSP_APART void sum_s16_taps(const int8_t *const *tap, uint32_t offset, uint32_t channel, int32_t *sums) {
    int32_t a = 0, b = 0, c = 0, d = 0;
    for (; tap[0]; tap += 2) {
        uint32_t low, high, weights, even;
        memcpy(&low, tap[0] + offset, sizeof low);
        memcpy(&high, tap[0] + offset + sizeof low, sizeof high);
        memcpy(&weights, tap[1] + channel, sizeof weights);
        __asm__("sxtb16 %[even], %[w]\n\tsxtb16 %[w], %[w], ror #8\n\t"
                "smlabb %[a], %[low], %[even], %[a]\n\tsmlatb %[b], %[low], %[w], %[b]\n\t"
                "smlabt %[c], %[high], %[even], %[c]\n\tsmlatt %[d], %[high], %[w], %[d]"
                : [a] "+&r"(a), [b] "+&r"(b), [c] "+&r"(c), [d] "+&r"(d), [w] "+&r"(weights), [even] "=&r"(even)
                : [low] "r"(low), [high] "r"(high)
                : "cc");
    }
    sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
}

void snug_dsp_s16_taps(const snug_dsp_job *job, int8_t *output, uint32_t pixels, uint32_t pixel_step) {
    uint32_t channels = job->shape->channels / 2u;
    snug_dsp_lane room[SNUG_DSP_LANES];
    const snug_dsp_lane *table = s16_lane_table(job);
    int32_t sums[SNUG_DSP_LANES];
    for (uint32_t channel = 0; channel < channels; channel += SNUG_DSP_LANES) {
        if (channel > channels - SNUG_DSP_LANES) channel = channels - SNUG_DSP_LANES;
        const snug_dsp_lane *lanes = find_s16_lanes(job, table, channel, room);
        for (uint32_t pixel = 0; pixel < pixels; pixel++) {
            sum_s16_taps((const void *)job->scratch, pixel * pixel_step + 2 * channel, channel, sums);
            store_s16_block(job->s16, lanes, sums, (int16_t *)(void *)output + pixel * channels + channel);
        }
    }
}
#endif

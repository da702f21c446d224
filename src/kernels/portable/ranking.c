#include "kernels/portable/ranking.h"

#include "kernels/elements.h"
#include <string.h>

/* True if element `a` is larger than element `b`. */
typedef bool element_order(const void *elements, uint32_t a, uint32_t b);

static void rank_vector(const snug_ranking_params *p, element_order *exceeds, const void *input, uint32_t *positions) {
    for (uint32_t next = 0; next < p->depth; next++) {
        uint32_t place = next < p->kept ? next : p->kept;
        for (; place && exceeds(input, next, positions[place - 1]); place--)
            if (place < p->kept) positions[place] = positions[place - 1];
        if (place < p->kept) positions[place] = next;
    }
}

static snug_status rank_vectors(const snug_call *call, element_order *exceeds, size_t bytes) {
    const snug_ranking_params *p = call->params;
    uint8_t *values = snug_operand(call, 0);
    uint32_t *positions = snug_operand(call, 1);
    const uint8_t *input = snug_operand(call, 2);
    for (uint32_t vector = 0; vector < p->vectors; vector++, input += p->depth * bytes) {
        rank_vector(p, exceeds, input, positions);
        for (uint32_t i = 0; i < p->kept; i++, values += bytes) memcpy(values, input + *positions++ * bytes, bytes);
    }
    return SNUG_OK;
}

#define RANKING_KERNEL(name, Element, value_of)                                                             \
    static bool name##_exceeds(const void *elements, uint32_t a, uint32_t b) {                              \
        return value_of(((const Element *)elements)[a]) > value_of(((const Element *)elements)[b]);         \
    }                                                                                                       \
    snug_status name(const snug_call *call) { return rank_vectors(call, name##_exceeds, sizeof(Element)); } \
    snug_kernel name

RANKING_KERNEL(snug_top_f32, float, (float));
RANKING_KERNEL(snug_top_s8, int8_t, (int8_t));
RANKING_KERNEL(snug_top_u8, uint8_t, (uint8_t));
RANKING_KERNEL(snug_top_s16, int16_t, (int16_t));
RANKING_KERNEL(snug_top_s32, int32_t, (int32_t));
RANKING_KERNEL(snug_top_s64, snug_words, snug_join_words);

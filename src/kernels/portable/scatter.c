#include "kernels/portable/scatter.h"

#include "kernels/elements.h"
#include <string.h>

typedef void element_adder(void *totals, uint32_t total, const void *updates, uint32_t update);

static snug_status scatter_blocks(const snug_call *call, element_adder *add) {
    const snug_scatter_params *p = call->params;
    void *output = memset(snug_operand(call, 0), 0, p->output_bytes);
    const void *updates = snug_operand(call, 1), *indices = snug_operand(call, 2);
    for (uint32_t block = 0; block < p->blocks; block++) {
        uint32_t place;
        if (!snug_find_indexed_block(&p->axes, indices, block, &place)) return SNUG_ERROR_INDEX;
        for (uint32_t i = 0; i < p->block_elements; i++)
            add(output, place * p->block_elements + i, updates, block * p->block_elements + i);
    }
    return SNUG_OK;
}

/* `sum` combines `a` and `b`. */
#define SCATTER_KERNEL(name, Element, sum)                                                       \
    static void name##_add(void *totals, uint32_t total, const void *updates, uint32_t update) { \
        typedef Element element;                                                                 \
        element a = ((element *)totals)[total], b = ((const element *)updates)[update];          \
        ((element *)totals)[total] = (sum);                                                      \
    }                                                                                            \
    snug_status name(const snug_call *call) { return scatter_blocks(call, name##_add); }         \
    snug_kernel name

SCATTER_KERNEL(snug_scatter_f32, float, a + b);
SCATTER_KERNEL(snug_scatter_u8, uint8_t, (uint8_t)(a + b));
SCATTER_KERNEL(snug_scatter_u32, uint32_t, a + b);
SCATTER_KERNEL(snug_scatter_u64, snug_words,
               snug_split_words((uint64_t)snug_join_words(a) + (uint64_t)snug_join_words(b)));
SCATTER_KERNEL(snug_scatter_bool, uint8_t, a || b);

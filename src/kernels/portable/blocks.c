#include "kernels/portable/blocks.h"

#include "kernels/elements.h"
#include <stddef.h>
#include <string.h>

/* Told of their alignment, a compiler needs no call for words on a core that cannot load them from any address. */
SNUG_SPECIALIZED void copy_aligned_unit(void *to, const void *from, size_t bytes) {
#if defined(__GNUC__)
    if (bytes == sizeof(uint32_t)) {
        memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), sizeof(uint32_t));
        return;
    }
#endif
    memcpy(to, from, bytes);
}

/* Copies the first unit of every block, then the second, and so on. Loads come together, which a Cortex-M4 overlaps. */
SNUG_SPECIALIZED void copy_block_columns(uint8_t *to, const uint8_t *from, snug_blocks blocks, size_t unit) {
    const ptrdiff_t to_stride = blocks.to_stride, from_stride = blocks.from_stride;
    for (const uint8_t *end = from + blocks.bytes; from != end; to += unit, from += unit) {
        uint8_t *out = to;
        const uint8_t *in = from;
        uint32_t left = blocks.count;
        for (; left > 4; left -= 4, out += 4 * to_stride, in += 4 * from_stride) {
            uint32_t held[4] = {0};
            copy_aligned_unit(&held[0], in, unit);
            copy_aligned_unit(&held[1], in + from_stride, unit);
            copy_aligned_unit(&held[2], in + 2 * from_stride, unit);
            copy_aligned_unit(&held[3], in + 3 * from_stride, unit);
            copy_aligned_unit(out, &held[0], unit);
            copy_aligned_unit(out + to_stride, &held[1], unit);
            copy_aligned_unit(out + 2 * to_stride, &held[2], unit);
            copy_aligned_unit(out + 3 * to_stride, &held[3], unit);
        }
        for (; copy_aligned_unit(out, in, unit), --left; out += to_stride) in += from_stride;
    }
}

void snug_copy_blocks(uint8_t *to, const uint8_t *from, const snug_blocks *given) {
    enum { MOST_COLUMNS = 6 }; /* beyond which a call for each block costs less */
    const snug_blocks blocks = *given;
    uintptr_t places = (uintptr_t)to | (uintptr_t)from | (uint32_t)(blocks.to_stride | blocks.from_stride);
    if ((places | blocks.bytes) % 4 == 0 && blocks.bytes <= 4 * MOST_COLUMNS && blocks.bytes <= 4 * blocks.count) {
        copy_block_columns(to, from, blocks, 4);
    } else if (blocks.bytes <= MOST_COLUMNS && blocks.bytes <= blocks.count) {
        copy_block_columns(to, from, blocks, 1);
    } else {
        for (uint32_t left = blocks.count; memcpy(to, from, blocks.bytes), --left; to += blocks.to_stride)
            from += blocks.from_stride;
    }
}

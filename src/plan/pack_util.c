#include "plan/pack_util.h"

static uint32_t sort_key_at(const void *keys, size_t stride, uint16_t index) {
    return *(const uint32_t *)((const uint8_t *)keys + index * stride);
}

/* Shell sort: no memory, little code, and quick on the short, nearly sorted lists that are usual here. */
void snug_sort_indices(uint16_t *indices, uint32_t count, const void *keys, size_t stride) {
    uint32_t gap = 1;
    while (gap * 9 < count) gap = gap * 3 + 1;
    for (; gap; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            uint16_t moved = indices[i];
            uint32_t key = sort_key_at(keys, stride, moved), at = i;
            for (; at >= gap; at -= gap) {
                uint16_t before = indices[at - gap];
                uint32_t before_key = sort_key_at(keys, stride, before);
                if (before_key < key || (before_key == key && before < moved)) break;
                indices[at] = before;
            }
            indices[at] = moved;
        }
    }
}

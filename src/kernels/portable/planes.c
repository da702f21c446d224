#include "kernels/portable/planes.h"

#include <string.h>

static void swap_plane_rows(uint8_t *a, uint8_t *b, uint32_t bytes) {
    enum { WORD_BYTES = sizeof(uint32_t) };
    for (; bytes >= WORD_BYTES; bytes -= WORD_BYTES, a += WORD_BYTES, b += WORD_BYTES) {
        uint32_t from_a, from_b;
        memcpy(&from_a, a, sizeof from_a);
        memcpy(&from_b, b, sizeof from_b);
        memcpy(a, &from_b, sizeof from_b);
        memcpy(b, &from_a, sizeof from_a);
    }
    while (bytes--) {
        uint8_t from_a = a[bytes];
        a[bytes] = b[bytes];
        b[bytes] = from_a;
    }
}

/* Fills the places in order. A row whose place was filled earlier has been swapped to where that place's row was. */
snug_status snug_interleave_planes(const snug_call *call) {
    const snug_planes_params *params = call->params;
    uint32_t rows = params->planes * params->height, row_bytes = params->row_bytes, bytes = rows * row_bytes;
    uint8_t *image = snug_first_row(call, 0, bytes);
    const void *input = snug_first_row(call, 1, bytes);
    if (input != image) memcpy(image, input, bytes);
    for (uint32_t place = 0; place < rows; place++) {
        uint32_t source = place;
        do source = source % params->planes * params->height + source / params->planes;
        while (source < place);
        if (source != place)
            swap_plane_rows(image + (size_t)place * row_bytes, image + (size_t)source * row_bytes, row_bytes);
    }
    return SNUG_OK;
}

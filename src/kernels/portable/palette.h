/* Constants stored as indices of a few bits into tables of values. Any stretch can be expanded on its own. */
#ifndef SNUG_KERNELS_PORTABLE_PALETTE_H
#define SNUG_KERNELS_PORTABLE_PALETTE_H

#include "kernels/call.h"

/* Reads fields of up to 8 bits, most significant bit first. It touches only the bytes that those fields lie in. */
typedef struct snug_bit_reader {
    const uint8_t *next;
    uint32_t held, held_bits;
} snug_bit_reader;

static inline snug_bit_reader snug_bits_from(const uint8_t *bytes, uint32_t bit) {
    snug_bit_reader reader = {bytes + bit / 8, 0, (0u - bit) % 8};
    if (reader.held_bits) reader.held = *reader.next++;
    return reader;
}

static inline uint32_t snug_take_bits(snug_bit_reader *reader, uint32_t bits) {
    if (reader->held_bits < bits) {
        reader->held = reader->held << 8 | *reader->next++;
        reader->held_bits += 8;
    }
    reader->held_bits -= bits;
    return reader->held >> reader->held_bits & ((1u << bits) - 1);
}

/* Element i has its value in table number i / table_span % table_count. */
typedef struct snug_palette {
    uint16_t index_bits, value_bytes;
    uint32_t table_length, table_span, table_count;
} snug_palette;

/* Writes the `count` values from `first` on. Every index must be below the tables' length. */
void snug_look_up_values(const snug_palette *palette, const uint8_t *indices, const uint8_t *tables, uint32_t first,
                         uint32_t count, uint8_t *out);

typedef struct snug_palette_params {
    snug_palette palette;
    uint32_t row_elements;
} snug_palette_params;

/* Operands: the output, the indices and the tables. */
snug_kernel snug_expand_palette;

#endif

#include "kernels/portable/palette.h"

/* Indices of 2 or 4 bits never span two bytes. Takes as many whole bytes of those as fit, and returns where it ended.
 */
static uint8_t *look_up_whole_bytes(snug_bit_reader *reader, uint32_t bits, const uint8_t *table, uint8_t *out,
                                    const uint8_t *end) {
    const uint8_t *next = reader->next;
    if (bits == 4) {
        for (const uint8_t *last = next + (end - out) / 2; next != last; out += 2) {
            uint32_t both = *next++;
            uint8_t first = table[both >> 4], second = table[both & 15];
            out[0] = first, out[1] = second;
        }
    } else if (bits == 2) {
        for (const uint8_t *last = next + (end - out) / 4; next != last; out += 4) {
            uint32_t all = *next++;
            uint8_t a = table[all >> 6], b = table[all >> 4 & 3], c = table[all >> 2 & 3], d = table[all & 3];
            out[0] = a, out[1] = b, out[2] = c, out[3] = d;
        }
    }
    reader->next = next;
    return out;
}

void snug_look_up_values(const snug_palette *palette, const uint8_t *indices, const uint8_t *tables, uint32_t first,
                         uint32_t count, uint8_t *out) {
    const uint32_t bits = palette->index_bits, bytes = palette->value_bytes, span = palette->table_span;
    snug_bit_reader reader = snug_bits_from(indices, first * bits);
    for (uint32_t length; count; count -= length, first += length) {
        const uint8_t *table = tables + (size_t)(first / span % palette->table_count) * palette->table_length * bytes;
        length = span - first % span;
        if (length > count) length = count;
        const uint8_t *end = out + (size_t)length * bytes;
        if (bytes == 1 && !reader.held_bits) out = look_up_whole_bytes(&reader, bits, table, out, end);
        if (bytes == 1)
            while (out != end) *out++ = table[snug_take_bits(&reader, bits)];
        while (out != end) {
            const uint8_t *value = table + (size_t)snug_take_bits(&reader, bits) * bytes;
            for (uint32_t i = 0; i < bytes; i++) *out++ = value[i];
        }
    }
}

snug_status snug_expand_palette(const snug_call *call) {
    const snug_palette_params *params = call->params;
    snug_look_up_values(&params->palette, snug_operand(call, 1), snug_operand(call, 2),
                        call->first_row * params->row_elements, snug_row_count(call) * params->row_elements,
                        snug_first_row(call, 0, params->row_elements * params->palette.value_bytes));
    return SNUG_OK;
}

#include "kernels/portable/streams.h"

#include <string.h>

snug_status snug_expand_pruned(const snug_call *call) {
    const snug_pruned_params *params = call->params;
    uint8_t *out = snug_operand(call, 0);
    const uint8_t *bits = snug_operand(call, 1), *kept = snug_operand(call, 2), *zero_points = snug_operand(call, 3);
    const uint32_t bytes = params->value_bytes;
    memset(out, 0, (size_t)params->count * bytes);
    for (uint32_t i = 0; i < params->count; i++, out += bytes) {
        if (bits[i / 8] << i % 8 & 0x80)
            for (uint32_t k = 0; k < bytes; k++) out[k] = *kept++;
        else if (zero_points)
            *out = zero_points[i / params->zero_span % params->zero_count * sizeof(int64_t)];
    }
    return SNUG_OK;
}

/* Up to 16 bits. The last code's look-up may reach past the stream, which reads as zeros there. */
static uint32_t peek_code_bits(const uint8_t *stream, uint32_t stream_bytes, uint32_t bit, uint32_t bits) {
    uint32_t window = 0;
    for (uint32_t at = bit / 8; at < bit / 8 + 3; at++) window = window << 8 | (at < stream_bytes ? stream[at] : 0u);
    return window >> (24 - bit % 8 - bits) & ((1u << bits) - 1);
}

snug_huffman_fault snug_read_huffman(const snug_huffman_params *params, const uint8_t *stream, const void *table,
                                     void *out) {
    enum { FLAG_AND_WIDTH_BITS = 5, SYMBOL_FLAG = 16 };
    const uint32_t value_bits = params->entry_bytes * 8u - FLAG_AND_WIDTH_BITS;
    uint32_t bit = 0, at = 0, bits = params->first_bits;
    for (uint32_t done = 0; done < params->count;) {
        at += peek_code_bits(stream, params->stream_bytes, bit, bits);
        if (at >= params->entry_count) return SNUG_HUFFMAN_TABLE_ENDS;
        uint32_t entry = params->entry_bytes == 2 ? ((const uint16_t *)table)[at] : ((const uint32_t *)table)[at];
        uint32_t width = (entry >> value_bits) % SYMBOL_FLAG, value = entry & ((1u << value_bits) - 1);
        bool is_symbol = entry >> value_bits >= SYMBOL_FLAG;
        bit += is_symbol && width < bits ? width : bits;
        if (bit > params->stream_bytes * 8) return SNUG_HUFFMAN_STREAM_ENDS;
        if (!is_symbol) {
            if (!value) return SNUG_HUFFMAN_TABLE_LOOPS;
            at += value;
            bits = width + 1;
            continue;
        }
        if (out && params->value_bytes == 1) ((uint8_t *)out)[done] = (uint8_t)value;
        if (out && params->value_bytes == 2) ((uint16_t *)out)[done] = (uint16_t)value;
        done++;
        at = 0;
        bits = params->first_bits;
    }
    return SNUG_HUFFMAN_SOUND;
}

snug_status snug_expand_huffman(const snug_call *call) {
    snug_read_huffman(call->params, snug_operand(call, 1), snug_operand(call, 2), snug_operand(call, 0));
    return SNUG_OK;
}

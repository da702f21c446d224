/* Compressed constants that can only be read from their start: pruned and Huffman-coded ones. */
#ifndef SNUG_KERNELS_PORTABLE_STREAMS_H
#define SNUG_KERNELS_PORTABLE_STREAMS_H

#include "kernels/call.h"

/* Each element has a bit, which is set if it is the next of the kept values. Otherwise element i is zero point number
 * i / zero_span % zero_count, or 0 without any. */
typedef struct snug_pruned_params {
    uint32_t count, value_bytes;
    uint32_t zero_span, zero_count;
} snug_pruned_params;

/* Operands: the output, the bits, the kept values, and for int8 the model's int64 zero points. */
snug_kernel snug_expand_pruned;

/* The next `first_bits` of the stream choose an entry of the table. From its top bit down, an entry has a flag, four
 * bits of width and a value. With the flag, the value is the symbol, and the width is how many of the bits just looked
 * at belong to it. Without, the next width + 1 bits choose among the entries that start `value` after this one. */
typedef struct snug_huffman_params {
    uint32_t count, stream_bytes, entry_count;
    uint8_t first_bits, entry_bytes;
    uint16_t value_bytes;
} snug_huffman_params;

typedef enum snug_huffman_fault {
    SNUG_HUFFMAN_SOUND,
    SNUG_HUFFMAN_STREAM_ENDS,
    SNUG_HUFFMAN_TABLE_ENDS,
    SNUG_HUFFMAN_TABLE_LOOPS
} snug_huffman_fault;

/* Safe on any bytes. With NULL for `out` it only checks them. */
snug_huffman_fault snug_read_huffman(const snug_huffman_params *params, const uint8_t *stream, const void *table,
                                     void *out);

/* Operands: the output, the stream and the table. */
snug_kernel snug_expand_huffman;

#endif

/* What every kernel is given: resolved parameters, operands, and a range of rows.
 *
 * The contract, which lets whole-tensor execution, overlap, fusion and bounded steps share one code path:
 * - A call makes rows [first_row, end_row) and writes no others. An invoke's ranges rise from 0 without gaps, except
 *   for rows that nothing reads or that a hop keeps. The result does not depend on where the ranges are cut.
 * - It reads only the input rows that its operator declared for that range. Others may be gone, or not yet made.
 *   Not one byte outside an operand may be touched, even by a read that is thrown away.
 * - The call's rows are contiguous in its output, and in every input that is read row for row. An input read through
 *   any other window may be a ring: find each of its rows with snug_row. A step that declares that it always does so
 *   may also be given rows that are scattered through a pool.
 * - A row is aligned only to its element type, and a model's constants to 4 bytes. Scratch is 16-aligned, holds
 *   nothing at the start of a call, and is shared with other steps.
 * - Parameters are structs of integers and floats up to 32 bits wide. They hold no pointer, enum or size_t, because
 *   the host writes their bytes for the device. */
#ifndef SNUG_KERNELS_CALL_H
#define SNUG_KERNELS_CALL_H

#include "base/compiler.h"
#include <snug/status.h>
#include <stdbool.h>
#include <stdint.h>

/* Where an operand is: a region in the low three bits, and a signed byte offset from the region's base above them. */
typedef uint32_t snug_ref;

enum {
    SNUG_REGION_HEAD,   /* activations and scratch */
    SNUG_REGION_STATE,  /* writable, and kept between invokes */
    SNUG_REGION_MODEL,  /* the .tflite file */
    SNUG_REGION_TABLES, /* the program's own constants, at negative offsets */
    SNUG_REGION_COUNT,  /* a shared arena's nets may have more bases, of which a ref can name the first two */
    SNUG_REGION_ABSENT = 6,
    SNUG_REGION_PLACE = 7 /* the offset is that of a snug_place in the tables */
};
#define SNUG_ABSENT ((snug_ref)SNUG_REGION_ABSENT)

SNUG_SPECIALIZED snug_ref snug_make_ref(uint32_t region, int32_t offset) { return (uint32_t)offset << 3 | region; }
SNUG_SPECIALIZED uint32_t snug_ref_region(snug_ref ref) { return ref & 7; }
SNUG_SPECIALIZED int32_t snug_ref_offset(snug_ref ref) { return (int32_t)ref >> 3; }

/* A location that does not fit in a snug_ref. */
typedef struct snug_place {
    uint32_t offset;
    uint16_t base;      /* index into snug_call.bases */
    uint16_t ring_rows; /* row r is kept in slot r % ring_rows; 0 when the operand is whole */
} snug_place;

/* With this for `ring_rows`, a place is followed by uint16_ts: the number of rows, then each one's position in a pool,
 * in units. Calls that use a pool are of one row. */
enum { SNUG_POOLED = 0xffff, SNUG_POOL_UNIT = 16 };

typedef struct snug_call {
    const void *params;
    const snug_ref *operands;
    uint8_t *const *bases;
    uint32_t first_row, end_row;
    void *net; /* for the runtime's own steps; arithmetic never needs it */
} snug_call;

typedef snug_status snug_kernel(const snug_call *call);

typedef struct snug_rows {
    uint8_t *data;
    uint32_t row_bytes;
    uint32_t ring_rows; /* 0 when whole */
    /* NULL unless the rows are pooled. Then `data` and `ring_rows` describe a ring of just the call's own row, which
     * is all that a row-for-row reader needs. */
    const uint16_t *positions;
    uint8_t *pool;
} snug_rows;

/* The address of a ref to whole data, or NULL for an absent one. */
void *snug_locate(uint8_t *const *bases, snug_ref ref);

/* The start of an operand that is whole, or NULL for an absent one. */
void *snug_operand(const snug_call *call, uint32_t operand);

/* The call's first row in its output, or in an input that is read row for row. */
void *snug_first_row(const snug_call *call, uint32_t operand, uint32_t row_bytes);

void snug_operand_rows(const snug_call *call, uint32_t operand, uint32_t row_bytes, snug_rows *rows);

static inline void *snug_row(const snug_rows *rows, uint32_t row) {
    if (rows->positions) return rows->pool + (size_t)rows->positions[row] * SNUG_POOL_UNIT;
    uint32_t offset = (rows->ring_rows ? row % rows->ring_rows : row) * rows->row_bytes;
    return rows->data + offset;
}

static inline uint32_t snug_row_count(const snug_call *call) { return call->end_row - call->first_row; }

#endif

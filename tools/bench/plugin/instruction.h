/* A Thumb instruction, as far as its timing goes. The figures are from Arm's published timing tables. */
#ifndef SNUG_TOOLS_BENCH_PLUGIN_INSTRUCTION_H
#define SNUG_TOOLS_BENCH_PLUGIN_INSTRUCTION_H

#include <stddef.h>
#include <stdint.h>

typedef enum { M0PLUS, M4, M55, CORES } core_type;

/* clang-format off */
/* The order matters: arithmetic comes before LOAD, what can be dual-issued before MULTIPLE, and vectors after LANE. */
typedef enum {
    START, STOP, SIMPLE, TINY, COMPLEX, SELECT, LONG_SHIFT, DIVIDE, IT,
    LOAD, STORE, STORE_INDEXED, LOAD_PAIR, STORE_PAIR, MULTIPLE,
    BRANCH, BRANCH_ON_ZERO, CALL, RETURN, JUMP, LOAD_PC, TABLE, LOOP_END,
    FLOAT, FLOAT_PAIR, FUSED, CHAINED, FLOAT_DIVIDE, DOUBLE,
    LANE, V_LOAD, V_UNZIP, V_STORE, V_GATHER, V_INTEGER, V_ROUND, V_NARROW, V_EXTREME, V_MULTIPLY, V_COMPARE, V_SUM,
    KINDS
} kind_type;
/* clang-format on */

/* The Cortex-M55's pipes. Its instructions overlap if they are in different ones; ALONE overlaps with nothing. */
typedef enum { SCALAR, MEMORY, INTEGER, MULTIPLY, ALONE, PIPES } pipe_type;

typedef struct timing {
    uint8_t cycles[CORES]; /* before the words of a MULTIPLE and the elements of a V_GATHER or V_EXTREME */
    uint8_t refill[CORES]; /* added if it branches */
    int8_t late;           /* cycles from its end until a Cortex-M55 has the result; vectors forward their first half */
    pipe_type pipe;
} timing;

extern const timing timings[KINDS];

/* Registers are numbered r0 to r14, then q0 to q7, then s0 to s31. The PC's number stands for none. */
enum { NONE = 15, VECTORS = 16, FLOATS = 24, REGISTERS = 56 };

typedef struct {
    uint32_t address;
    uint8_t size, kind, cycles, writes_back;
    uint8_t addresses[2], reads[2], writes[2];
} instruction;

instruction decode(core_type core, const uint8_t *bytes, size_t size);

#endif

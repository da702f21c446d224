#include "instruction.h"

#include <stdbool.h>
#include <string.h>

/* clang-format off */
const timing timings[KINDS] = {
    [SIMPLE]         = {{1, 1, 1}, {0}, 0, SCALAR},
    [TINY]           = {{1, 1, 1}, {0}, 0, SCALAR}, /* can be the second of a dual-issued pair */
    [COMPLEX]        = {{1, 1, 1}, {0}, 1, SCALAR}, /* multiplies, saturation, SIMD and shifted operands */
    [SELECT]         = {{0, 0, 1}, {0}, 0, ALONE},
    [LONG_SHIFT]     = {{0, 0, 1}, {0}, 1, ALONE},
    [DIVIDE]         = {{0, 7, 6}, {0}, 1, ALONE},
    [IT]             = {{0, 1, 1}, {0}, 0, SCALAR},
    [LOAD]           = {{2, 2, 1}, {0}, 1, MEMORY},
    [STORE]          = {{2, 1, 1}, {0}, 0, MEMORY},
    [STORE_INDEXED]  = {{2, 2, 1}, {0}, 0, MEMORY},
    [LOAD_PAIR]      = {{0, 3, 1}, {0}, 1, MEMORY},
    [STORE_PAIR]     = {{0, 3, 1}, {0}, 0, MEMORY},
    [MULTIPLE]       = {{1, 1, 0}, {2, 3, 3}, 1, ALONE},
    [BRANCH]         = {{1, 1, 1}, {1, 1, 1}, 0, SCALAR},
    [BRANCH_ON_ZERO] = {{0, 1, 1}, {0, 2, 2}, 0, SCALAR},
    [CALL]           = {{2, 1, 1}, {1, 1, 1}, 0, SCALAR},
    [RETURN]         = {{1, 1, 1}, {1, 2, 1}, 0, ALONE},
    [JUMP]           = {{2, 3, 3}, {0}, 0, ALONE},
    [LOAD_PC]        = {{0, 5, 4}, {0}, 0, ALONE},
    [TABLE]          = {{0, 6, 5}, {0}, 0, ALONE},
    [LOOP_END]       = {{0, 0, 1}, {0, 0, 2}, 0, SCALAR}, /* and free once it has branched */
    [FLOAT]          = {{0, 1, 1}, {0}, 1, MULTIPLY},
    [FLOAT_PAIR]     = {{0, 2, 1}, {0}, 0, MULTIPLY},
    [FUSED]          = {{0, 3, 1}, {0}, 1, MULTIPLY},
    [CHAINED]        = {{0, 3, 3}, {0}, 1, MULTIPLY},
    [FLOAT_DIVIDE]   = {{0, 14, 15}, {0}, 1, MULTIPLY},
    [DOUBLE]         = {{0, 0, 20}, {0}, 1, MULTIPLY},
    [LANE]           = {{0, 1, 1}, {0}, 0, SCALAR}, /* takes whichever vector pipe is free */
    [V_LOAD]         = {{0, 0, 2}, {0}, -1, MEMORY},
    [V_UNZIP]        = {{0, 0, 2}, {0}, 0, MEMORY},
    [V_STORE]        = {{0, 0, 2}, {0}, 0, MEMORY},
    [V_GATHER]       = {{0, 0, 2}, {0}, 1, MEMORY}, /* or a scatter */
    [V_INTEGER]      = {{0, 0, 2}, {0}, -1, INTEGER},
    [V_ROUND]        = {{0, 0, 2}, {0}, 0, INTEGER},
    [V_NARROW]       = {{0, 0, 2}, {0}, 1, INTEGER},
    [V_EXTREME]      = {{0, 0, 2}, {0}, 1, INTEGER},
    [V_MULTIPLY]     = {{0, 0, 2}, {0}, 0, MULTIPLY}, /* and floats */
    [V_COMPARE]      = {{0, 0, 2}, {0}, 0, MULTIPLY},
    [V_SUM]          = {{0, 0, 2}, {0}, 1, MULTIPLY},
};

/* Thumb encodings; the first match counts. Operands that are read late (stored data, accumulators) are left as dots.
 *   a b  address registers    n m  read    d e  written    x  both    v  written, an even register
 *   N M  vectors read         D  written   Gg Hh  floats read, as upper bits and lowest bit    Ff  written
 *   l  a register list        c  a count of words          z  log2 of the element size         w  write-back */
static const struct { const char *bits; kind_type kind; } encodings[] = {
    {"0100 0110 1100 1001", START},
    {"0100 0110 1101 0010", STOP},
    {"0001 10.m mmnn nddd", SIMPLE},
    {"0001 11.. ..nn nddd", TINY},
    {"000. .... ..nn nddd", SIMPLE},
    {"0010 0ddd .... ....", TINY},
    {"0010 1nnn .... ....", TINY},
    {"0011 .xxx .... ....", TINY},
    {"0100 0011 01nn nxxx", COMPLEX},
    {"0100 0010 01nn nddd", SIMPLE},
    {"0100 0010 ..mm mnnn", SIMPLE},
    {"0100 00.. ..nn nxxx", SIMPLE},
    {"0100 01.0 1nnn n111", JUMP},
    {"0100 0100 xnnn nxxx", SIMPLE},
    {"0100 0101 mnnn nmmm", SIMPLE},
    {"0100 0110 dnnn nddd", SIMPLE},
    {"0100 0111 0111 0000", RETURN},
    {"0100 0111 .nnn n...", JUMP},
    {"0100 1ddd .... ....", LOAD},
    {"0101 011b bbaa addd", LOAD},
    {"0101 0..b bbaa a...", STORE_INDEXED},
    {"0101 1..b bbaa addd", LOAD},
    {"011. 0... ..aa a...", STORE},
    {"011. 1... ..aa addd", LOAD},
    {"1000 0... ..aa a...", STORE},
    {"1000 1... ..aa addd", LOAD},
    {"1001 0... .... ....", STORE},
    {"1001 1ddd .... ....", LOAD},
    {"1010 .ddd .... ....", SIMPLE},
    {"1011 .0.1 .... .nnn", BRANCH_ON_ZERO},
    {"1011 0010 ..nn nddd", TINY},
    {"1011 .10l llll llll", MULTIPLE},
    {"1011 1010 ..nn nddd", SIMPLE},
    {"1011 1111 .... 0000", TINY},
    {"1011 1111 .... ....", IT},
    {"1100 .aaa llll llll", MULTIPLE},
    {"1101 .... .... ....", BRANCH},
    {"1110 0... .... ....", BRANCH},

    {"1110 100. .0.. aaaa llll llll llll llll", MULTIPLE},
    {"1110 1000 1101 aaaa 1111 0000 000. bbbb", TABLE},
    {"1110 100. .1.1 aaaa dddd eeee .... ....", LOAD_PAIR},
    {"1110 100. .1.0 aaaa .... .... .... ....", STORE_PAIR},
    {"1110 1010 0101 xxxx nnnn eeee .... 1101", LONG_SHIFT},
    {"1110 1010 0101 xxxx 0... eeee .... 1111", LONG_SHIFT},
    {"1110 1010 0101 nnnn 1... dddd .... mmmm", SELECT},
    {"1110 1010 010. 1111 .... dddd .... mmmm", SIMPLE},
    {"1110 101. .... nnnn .000 dddd 0000 mmmm", SIMPLE},
    {"1110 101. .... nnnn .... dddd .... mmmm", COMPLEX},
    {"1111 0.10 .100 .... 0... dddd .... ....", SIMPLE},
    {"1111 0011 .... nnnn 0... dddd .... ....", COMPLEX},
    {"1111 0... .... nnnn 0... dddd .... ....", SIMPLE},
    {"1111 0000 00.. 1111 1100 .... .... ...1", LOOP_END},
    {"1111 0000 0... nnnn 1100 .... .... ...1", BRANCH_ON_ZERO}, /* WLS */
    {"1111 0000 0... nnnn 1110 .... .... ...1", SIMPLE},         /* DLS, VCTP */
    {"1111 0... .... .... 11.1 .... .... ....", CALL},
    {"1111 0011 1... .... 10.0 .... .... ....", SIMPLE},
    {"1111 0... .... .... 10.. .... .... ....", BRANCH},
    {"1111 1000 0..0 aaaa .... 0000 00.. bbbb", STORE_INDEXED},
    {"1111 1000 ...0 aaaa .... .... .... ....", STORE},
    {"1111 1000 .101 aaaa 1111 .... .... ....", LOAD_PC},
    {"1111 100. 0..1 aaaa dddd 0000 00.. bbbb", LOAD},
    {"1111 100. ...1 aaaa dddd .... .... ....", LOAD},
    {"1111 1010 0... nnnn 1111 dddd 0000 mmmm", SIMPLE},
    {"1111 1010 0... 1111 1111 dddd 1... mmmm", SIMPLE},
    {"1111 1011 10.1 nnnn 1111 dddd 1111 mmmm", DIVIDE},
    {"1111 1011 1... nnnn eeee dddd .... mmmm", COMPLEX},
    {"1111 101. .... nnnn .... dddd .... mmmm", COMPLEX},

    {"1110 1100 010. .... .... 101. .... ....", FLOAT_PAIR},
    {"1110 1101 ..01 aaaa .... 1011 .... ....", LOAD_PAIR},
    {"1110 1101 ..00 aaaa .... 1011 .... ....", STORE_PAIR},
    {"1110 1101 .f01 aaaa FFFF 10.. .... ....", LOAD},
    {"1110 1101 ..00 aaaa .... 10.. .... ....", STORE_INDEXED},
    {"1110 110. .... aaaa .... 101. cccc cccc", MULTIPLE},
    {"1110 1110 1.10 DDD0 nnnn 1011 .0.1 0000", V_INTEGER}, /* VDUP */
    {"1110 1110 ...1 NNN. dddd 1011 ...1 0000", LANE},
    {"1110 1110 ...0 DDD. nnnn 1011 ...1 0000", LANE},
    {"1110 1110 ...1 GGGG dddd 10.. g..1 0000", LANE},
    {"1110 1110 ...0 FFFF nnnn 10.. f..1 0000", LANE},
    {"1110 1110 1.11 .... .... 1011 ...0 ....", FLOAT},
    {"1110 1110 .... .... .... 1011 ...0 ....", DOUBLE},
    {"1110 1110 0f0. GGGG FFFF 10.. g.h0 HHHH", CHAINED},
    {"1110 1110 0f1. GGGG FFFF 10.. g.h0 HHHH", FLOAT},
    {"1110 1110 1f00 GGGG FFFF 10.. g.h0 HHHH", FLOAT_DIVIDE},
    {"1110 1110 1f11 0001 FFFF 10.. 11h0 HHHH", FLOAT_DIVIDE},
    {"1110 1110 1g11 010. GGGG 10.. .1h0 HHHH", FLOAT},
    {"1110 1110 1f11 .... FFFF 10.. ..h0 HHHH", FLOAT},
    {"1110 1110 1f.. GGGG FFFF 10.. g.h0 HHHH", FUSED},
    {"1111 1110 .f.. GGGG FFFF 10.. g.h0 HHHH", FLOAT},

    {"1110 1100 0.00 eeee NNN0 1111 000. dddd", LANE},
    {"1110 1100 0.01 mmmm DDD0 1111 000. nnnn", LANE},
    {"111. 1100 1.01 aaaa DDD0 111z z... MMM.", V_GATHER},
    {"111. 1100 1.00 aaaa ...0 111z z... MMM.", V_GATHER},
    {"1111 1100 1.w1 aaaa DDD1 111. .... ....", V_UNZIP},
    {"111. 110. ..w1 .aaa DDD0 111. .... ....", V_LOAD},
    {"111. 110. ..w1 aaaa DDD1 111. .... ....", V_LOAD},
    {"111. 110. ..w0 .aaa ...0 111. .... ....", V_STORE},
    {"111. 110. ..w0 aaaa ...1 111. .... ....", V_STORE},
    {"1111 110. .... NNN0 DDD0 1000 .... MMM0", V_MULTIPLY},
    {"111. 1111 0... NNN0 DDD0 10.1 .... MMM0", V_MULTIPLY}, /* VMUL, VQRDMULH */
    {"111. 1111 0... NNN0 DDD0 11.. .... MMM0", V_MULTIPLY},
    {"111. 1111 0... NNN0 DDD0 0101 .... MMM0", V_ROUND},
    {"111. 1111 0... NNN0 DDD0 0100 ...1 MMM0", V_ROUND},
    {"111. 1111 0... NNN0 DDD0 .... .... MMM0", V_INTEGER},
    {"111. 1111 1.00 0... DDD0 .... 01.1 ....", V_INTEGER},  /* immediates */
    {"111. 1111 1... .... DDD0 11.. ...1 MMM0", V_MULTIPLY},
    {"111. 1111 1... .... DDD0 0.1. ...1 MMM0", V_ROUND},
    {"1111 1111 1.11 ..1. DDD0 .... ...0 MMM0", V_MULTIPLY}, /* VCVT, VRINT */
    {"111. 1111 1... .... DDD0 .... .... MMM0", V_INTEGER},
    {"1111 1110 0.11 0001 ...0 1111 0100 1101", LANE},       /* VPST, VPNOT */
    {"111. 1110 0.11 ...1 DDD. 1110 .0.0 MMM1", V_NARROW},
    {"111. 1110 0.11 ...1 DDD1 1110 .110 nnnn", V_ROUND},
    {"111. 1110 0... NNN. DDD. 1110 .1.0 nnnn", V_MULTIPLY},
    {"111. 1110 0... NNN. DDD. 1110 .0.0 MMM.", V_MULTIPLY},
    {"1111 1110 0.11 NNN1 DDD0 1111 .0.0 MMM1", V_INTEGER},  /* VPSEL */
    {"111. 1110 0.11 NNN0 DDD. 1111 .1.0 nnnn", V_MULTIPLY},
    {"111. 1110 0.11 NNN0 DDD. 1111 .0.0 MMM1", V_MULTIPLY},
    {"111. 1110 0... NNN0 DDD. 1111 .1.0 nnnn", V_INTEGER},
    {"111. 1110 0... NNN0 DDD. 1111 .0.0 MMM.", V_INTEGER},
    {"1110 1110 0.11 NNN1 .... 1111 ...0 ....", V_COMPARE},
    {"1110 1110 0... NNN1 DDD. 1111 .1.0 nnnn", V_INTEGER},
    {"1111 1110 0... NNN1 .... 1111 .0.0 MMM.", V_COMPARE},
    {"1111 1110 0... NNN1 .... 1111 .1.0 nnnn", V_COMPARE},
    {"111. 1110 1110 zz.0 dddd 1111 .0.0 MMM0", V_EXTREME},
    {"111. 1110 1... ..01 vvv0 1111 00.0 MMM0", V_SUM},      /* VADDV */
    {"111. 1110 1... NNN. vvv. 111. .0.. MMM.", V_SUM},      /* VMLADAV */
    {"111. 1110 1.1. .... DDD. 1111 .1.0 MMM.", V_INTEGER},  /* VMOVL */
    {"111. 1110 1.0. .... DDD. 1111 .1.0 MMM.", V_NARROW},
};
/* clang-format on */

/* Whether `word` has the pattern. If so, fields[letter] holds each letter's bits, and is -1 for letters not in it. */
static bool matches(const char *pattern, uint32_t word, int width, int fields[128]) {
    if ((int)strlen(pattern) != width * 5 / 4 - 1) return false;
    memset(fields, -1, 128 * sizeof *fields);
    for (; *pattern; pattern++) {
        if (*pattern == ' ') continue;
        int bit = (int)(word >> --width & 1), *field = &fields[(int)*pattern];
        if (*pattern == '0' + !bit) return false;
        if (*pattern >= 'A') *field = (*field < 0 ? 0 : *field << 1) | bit;
    }
    return true;
}

static void add_operand(uint8_t operands[2], int field, int number) {
    if (field >= 0) operands[operands[0] != NONE] = (uint8_t)number;
}

instruction decode(core_type core, const uint8_t *bytes, size_t size) {
    instruction made = {.size = (uint8_t)size,
                        .kind = SIMPLE,
                        .cycles = 1,
                        .addresses = {NONE, NONE},
                        .reads = {NONE, NONE},
                        .writes = {NONE, NONE}};
    uint32_t word = bytes[0] | (uint32_t)bytes[1] << 8;
    if (size == 4) word = word << 16 | bytes[2] | (uint32_t)bytes[3] << 8;
    int f[128];
    size_t row = 0;
    while (!matches(encodings[row].bits, word, 8 * (int)size, f))
        if (++row == sizeof encodings / sizeof *encodings) return made;

    for (const char *c = "ab"; *c; c++) add_operand(made.addresses, f[(int)*c], f[(int)*c]);
    for (const char *c = "nmx"; *c; c++) add_operand(made.reads, f[(int)*c], f[(int)*c]);
    for (const char *c = "dex"; *c; c++) add_operand(made.writes, f[(int)*c], f[(int)*c]);
    add_operand(made.writes, f['v'], 2 * f['v']);
    add_operand(made.reads, f['N'], VECTORS + f['N']);
    add_operand(made.reads, f['M'], VECTORS + f['M']);
    add_operand(made.writes, f['D'], VECTORS + f['D']);
    add_operand(made.reads, f['G'], FLOATS + 2 * f['G'] + f['g']);
    add_operand(made.reads, f['H'], FLOATS + 2 * f['H'] + f['h']);
    add_operand(made.writes, f['F'], FLOATS + 2 * f['F'] + f['f']);
    made.kind = (uint8_t)encodings[row].kind;
    made.writes_back = f['w'] == 1;
    made.cycles = timings[made.kind].cycles[core];
    int words = f['l'] >= 0 ? __builtin_popcount((unsigned)f['l']) : f['c'] >= 0 ? f['c'] : 0;
    made.cycles = (uint8_t)(made.cycles + (core == M55 ? (words + 1) / 2 : words));
    if (f['z'] == 0 || f['z'] == 1) made.cycles = (uint8_t)(8 >> f['z']); /* two elements a cycle */
    return made;
}

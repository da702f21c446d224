#include "pipeline.h"

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

static bool feeds(const instruction *from, const uint8_t operands[2]) {
    for (int i = 0; i < 2; i++)
        if (operands[i] != NONE && (operands[i] == from->writes[0] || operands[i] == from->writes[1])) return true;
    return false;
}

/* A Cortex-M4 does one thing at a time, so only the instruction before matters. */
static void run_on_m4(pipeline *cpu, const instruction *next, const instruction *last) {
    cpu->now += next->cycles;
    if (cpu->branched) {
        cpu->now += next->size == 4 && next->address % 4; /* two fetches */
    } else if (feeds(last, next->addresses)) {
        cpu->now += last->kind < LOAD; /* arithmetic is not forwarded to an address */
    } else if (next->kind == LOAD || next->kind == STORE_INDEXED) {
        cpu->now -= last->kind == LOAD; /* pipelined */
    } else if (next->kind == IT) {
        cpu->now -= last->size == 2; /* folded */
    } else if (last->kind >= FLOAT && last->kind < LANE) {
        cpu->now += feeds(last, next->reads);
    }
}

/* A Cortex-M55 issues in order, as soon as the operands and the pipe allow. The next instruction can start during a
 * vector instruction's last cycle. */
static void run_on_m55(pipeline *cpu, const instruction *next, const instruction *last) {
    if (next->kind == LOOP_END && cpu->looping) return;
    pipe_type pipe = timings[next->kind].pipe;
    bool second = next->size == 2 && (next->kind == TINY || next->kind == IT || next->kind == BRANCH);
    bool pairs = second && last->size == 2 && last->kind < MULTIPLE && !cpu->paired && !cpu->branched;
    uint64_t start = cpu->now - pairs;
    for (int i = 0; i < 2; i++) start = later(start, later(cpu->ready[next->reads[i]], cpu->ready[next->addresses[i]]));
    if (pipe != SCALAR) start = later(start, cpu->free[pipe]);
    if (last->writes_back && next->kind < LOAD) start = later(start, cpu->free[MEMORY]);

    uint64_t end = start + next->cycles;
    cpu->ready[next->writes[0]] = cpu->ready[next->writes[1]] = (uint64_t)((int64_t)end + timings[next->kind].late);
    cpu->ready[NONE] = 0;
    cpu->free[pipe] = cpu->free[ALONE] = end;
    cpu->paired = start < cpu->now;
    cpu->now = end - (next->kind > LANE);
}

void issue(pipeline *cpu, const instruction *next) {
    const instruction *last = cpu->last;
    cpu->branched = next->address != last->address + last->size;
    if (cpu->branched && !(last->kind == LOOP_END && cpu->looping)) cpu->now += timings[last->kind].refill[cpu->core];
    if (cpu->branched || last->kind == LOOP_END) cpu->looping = cpu->branched && last->kind == LOOP_END;
    if (cpu->core == M55)
        run_on_m55(cpu, next, last);
    else if (cpu->core == M4)
        run_on_m4(cpu, next, last);
    else
        cpu->now += next->cycles;
    cpu->last = next;
}

/* An unaligned load is split: into aligned bytes and halves on a Cortex-M4, and into words on a Cortex-M55. */
void charge_load(pipeline *cpu, uint64_t address, unsigned bytes) {
    if (cpu->core == M55)
        cpu->now += address % 4 + bytes > 4;
    else if (address % bytes)
        cpu->now += bytes == 4 && address % 2 ? 2 : 1;
}

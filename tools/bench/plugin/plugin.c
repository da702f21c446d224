/* A QEMU 7.2 plugin that estimates Cortex-M cycles. `snug bench` builds it from this folder, and runs
 *
 *     qemu-system-arm -plugin ./cycles.so,core=cortex-m4 ...
 *
 * It counts each span from a `mov r9, r9` to the next `mov r10, r10`, and appends it to cycles.bin as a uint64_t. */
#include "pipeline.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What this uses of QEMU's plugin interface, for which Debian has no header. */
int qemu_plugin_version = 1;
enum { QEMU_NO_REGISTERS = 0, QEMU_ANY_ACCESS = 3 };
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t id, void *block));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*)(unsigned cpu, void *data), int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(void *insn, void (*)(unsigned cpu, uint32_t access, uint64_t address, void *data),
                                      int flags, int direction, void *data);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
const void *qemu_plugin_insn_data(const void *insn);
size_t qemu_plugin_insn_size(const void *insn);
uint64_t qemu_plugin_insn_vaddr(const void *insn);
unsigned qemu_plugin_mem_size_shift(uint32_t access);

typedef struct block {
    size_t count;
    bool starts;
    instruction code[];
} block;

static pipeline cpu = {.core = CORES};
static bool counting;
static FILE *spans;

static void on_block(unsigned index, void *data) {
    const block *entered = data;
    (void)index;
    if (!counting && !entered->starts) return;
    for (const instruction *next = entered->code; next < entered->code + entered->count; next++) {
        if (counting && next->kind == STOP) {
            counting = false;
            fwrite(&cpu.now, sizeof cpu.now, 1, spans); /* QEMU's exit flushes it */
        } else if (counting) {
            issue(&cpu, next);
        } else if (next->kind == START) {
            counting = true;
            cpu = (pipeline){.core = cpu.core, .last = next};
        }
    }
}

static void on_load(unsigned index, uint32_t access, uint64_t address, void *data) {
    (void)index, (void)data;
    if (counting && address % 4) charge_load(&cpu, address, 1u << qemu_plugin_mem_size_shift(access));
}

static void on_translation(uint64_t id, void *translated) {
    size_t count = qemu_plugin_tb_n_insns(translated);
    block *made = malloc(sizeof *made + count * sizeof *made->code);
    (void)id;
    if (!made) abort();
    *made = (block){.count = count};
    for (size_t i = 0; i < count; i++) {
        void *insn = qemu_plugin_tb_get_insn(translated, i);
        instruction *decoded = &made->code[i];
        *decoded = decode(cpu.core, qemu_plugin_insn_data(insn), qemu_plugin_insn_size(insn));
        decoded->address = (uint32_t)qemu_plugin_insn_vaddr(insn);
        made->starts |= decoded->kind == START;
        if (decoded->kind == LOAD && cpu.core != M0PLUS)
            qemu_plugin_register_vcpu_mem_cb(insn, on_load, QEMU_NO_REGISTERS, QEMU_ANY_ACCESS, NULL);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_block, QEMU_NO_REGISTERS, made);
}

int qemu_plugin_install(uint64_t id, const void *emulator, int count, char **options) {
    static const char *const choices[CORES] = {"core=cortex-m0plus", "core=cortex-m4", "core=cortex-m55"};
    (void)emulator;
    for (core_type each = 0; each < CORES; each++)
        if (count == 1 && !strcmp(options[0], choices[each])) cpu.core = each;
    spans = fopen("cycles.bin", "wb");
    if (cpu.core == CORES || !spans) return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}

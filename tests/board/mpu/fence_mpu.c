#include "board/mpu/fence_mpu.h"

#include "support/fence_calls.h"
#include "support/random.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 7, GUARD_BITS = 15, GUARD_BYTES = 1 << GUARD_BITS, SLOT_BYTES = 160 << 10 };
enum { MOST_OPERANDS = 32, MOST_CONSTANTS = 1024 };

/* Each slot has a guard on both sides. */
static _Alignas(GUARD_BYTES) uint8_t bay[SLOTS * (GUARD_BYTES + SLOT_BYTES) + GUARD_BYTES];

static uint8_t *guard_before(size_t slot) { return bay + slot * (GUARD_BYTES + SLOT_BYTES); }

/* The system control space from VTOR on, and the MPU. */
typedef struct system_control {
    const uintptr_t *vectors;
    uint32_t unused[6], handlers, fault_status, unused_status[2];
    uint8_t *fault_address;
} system_control;

typedef struct memory_protection {
    uint32_t type, control, region, base, extent;
} memory_protection;

#define SYSTEM ((volatile system_control *)0xe000ed08)
#define MPU ((volatile memory_protection *)0xe000ed90)
enum { MEMORY_FAULT_VECTOR = 4, TAKE_MEMORY_FAULTS = 1 << 16, MPU_OVER_DEFAULT_MAP = 5 };

static uint8_t *volatile stray_address;
static unsigned long strays;

unsigned long count_strays(void) { return strays; }

/* The access is tried again, and then succeeds. */
static void note_stray(void) {
    stray_address = SYSTEM->fault_address;
    MPU->control = 0;
}

static void set_region(uint32_t region, uint32_t base, uint32_t extent) {
    if (region >= (MPU->type >> 8 & 0xff)) abort();
    MPU->region = region;
    MPU->base = base;
    MPU->extent = extent | 1;
}

/* Armv8-M has no region that forbids privileged reads, but faults wherever two regions overlap. */
static void forbid_guards(void) {
    for (uint32_t slot = 0; slot <= SLOTS; slot++) {
        uintptr_t guard = (uintptr_t)guard_before(slot);
        set_region(slot, guard, __ARM_ARCH < 8 ? (GUARD_BITS - 1) << 1 : guard + GUARD_BYTES - 32);
    }
    if (__ARM_ARCH >= 8) set_region(SLOTS + 1, (uintptr_t)bay, (uintptr_t)bay + sizeof bay - 32);
}

static void raise_fence(void) {
    static _Alignas(1024) uintptr_t vectors[MEMORY_FAULT_VECTOR + 1];
    if (SYSTEM->vectors != vectors) {
        memcpy(vectors, SYSTEM->vectors, MEMORY_FAULT_VECTOR * sizeof *vectors);
        vectors[MEMORY_FAULT_VECTOR] = (uintptr_t)note_stray;
        SYSTEM->vectors = vectors;
        SYSTEM->handlers |= TAKE_MEMORY_FAULTS;
        forbid_guards();
    }
    stray_address = NULL;
    if (!MPU->control) MPU->control = MPU_OVER_DEFAULT_MAP;
    __asm__ volatile("dsb\n isb" ::: "memory");
}

/* A program does not record the sizes of its constants, so they are noted as the latest build makes them. */
typedef struct noted_constant {
    snug_ref ref;
    uint32_t bytes, alignment;
} noted_constant;

static noted_constant constants[MOST_CONSTANTS];
static size_t constant_count;

static noted_constant *find_constant(snug_ref ref) {
    for (size_t i = 0; i < constant_count; i++)
        if (constants[i].ref == ref) return &constants[i];
    return NULL;
}

static snug_ref note_constant(snug_ref ref, uint32_t bytes, uint32_t alignment) {
    noted_constant *noted = find_constant(ref);
    if (!noted && constant_count < MOST_CONSTANTS) *(noted = &constants[constant_count++]) = (noted_constant){0};
    if (noted && bytes >= noted->bytes) *noted = (noted_constant){ref, bytes, alignment};
    return ref;
}

/* The linker sends calls of a function to its `noting_` override, and leaves the function itself as `real_`. */
#define WRAP(function)                                                 \
    __typeof__(function) real_##function __asm__("__real_" #function); \
    __typeof__(function) noting_##function __asm__("__wrap_" #function)

WRAP(snug_build);
WRAP(snug_new_table);
WRAP(snug_share_table);
WRAP(snug_model_bytes);

snug_status noting_snug_build(const snug_build_request *request, void *memory, size_t bytes, snug_built *built) {
    constant_count = 0;
    return real_snug_build(request, memory, bytes, built);
}

void *noting_snug_new_table(snug_node *node, uint64_t bytes, snug_ref *ref) {
    void *table = real_snug_new_table(node, bytes, ref);
    if (table && ref) note_constant(*ref, (uint32_t)bytes, sizeof(uint32_t));
    return table;
}

snug_ref noting_snug_share_table(snug_node *node, const void *contents, uint32_t bytes) {
    return note_constant(real_snug_share_table(node, contents, bytes), bytes, sizeof(uint32_t));
}

snug_ref noting_snug_model_bytes(snug_node *node, const void *data, uint32_t bytes) {
    return note_constant(real_snug_model_bytes(node, data, bytes), bytes, 1);
}

/* The part of an operand that is moved. It lies `skipped` bytes after the operand's start. */
typedef struct moved_operand {
    uint8_t *home, *copy;
    uint32_t bytes, skipped, alignment;
    snug_place place;
} moved_operand;

/* Leaves no home for an operand that stays where it is. A ring is moved whole, so that the kernel still meets one. */
static moved_operand find_movable_part(const snug_call *call, uint32_t index, const fenced_operand *operand) {
    const noted_constant *constant = operand->bytes ? NULL : find_constant(call->operands[index]);
    if (constant)
        return (moved_operand){snug_operand(call, index), .bytes = constant->bytes, .alignment = constant->alignment};
    if (!operand->bytes) return (moved_operand){0};
    fenced_rows declared = rows_declared(call, operand);
    snug_rows rows;
    snug_operand_rows(call, index, declared.row_bytes, &rows);
    if (rows.ring_rows && !operand->is_row_for_row)
        return (moved_operand){rows.positions ? NULL : rows.data, .bytes = rows.ring_rows * rows.row_bytes,
                               .alignment = 1, .place.ring_rows = (uint16_t)rows.ring_rows};
    return (moved_operand){snug_row(&rows, declared.first), .bytes = (declared.end - declared.first) * rows.row_bytes,
                           .skipped = declared.first * rows.row_bytes,
                           .alignment = operand->is_work ? sizeof(uint32_t) : 1};
}

/* Returns the ref to the copy. */
static snug_ref move_to_slot(const snug_call *call, size_t slot, moved_operand *moved) {
    static uint64_t seed;
    uint32_t spare = (SLOT_BYTES - moved->bytes) / moved->alignment * moved->alignment;
    moved->copy = guard_before(slot) + GUARD_BYTES + (random_bits(&seed) % 2 ? spare : 0);
    memcpy(moved->copy, moved->home, moved->bytes);
    moved->place.base = SNUG_REGION_HEAD;
    moved->place.offset = (uintptr_t)moved->copy - moved->skipped - (uintptr_t)call->bases[SNUG_REGION_HEAD];
    return snug_make_ref(SNUG_REGION_PLACE,
                         (int32_t)((uintptr_t)&moved->place - (uintptr_t)call->bases[SNUG_REGION_TABLES]));
}

static snug_status report_stray(const snug_call *call, const snug_step *step, const moved_operand *moved) {
    size_t slot = (size_t)(stray_address - bay - GUARD_BYTES / 2) / (GUARD_BYTES + SLOT_BYTES);
    if (slot >= SLOTS) slot = stray_address < guard_before(1) ? 0 : SLOTS - 1;
    printf("rows %lu to %lu of operator %u strayed to byte %ld of operand %u, which has %lu\n",
           (unsigned long)call->first_row, (unsigned long)call->end_row, step->operator_index,
           (long)(stray_address - moved[slot].copy), (unsigned)slot, (unsigned long)moved[slot].bytes);
    strays++;
    return SNUG_ERROR_OVERRUN;
}

snug_status call_behind_fence(snug_kernel *kernel, const snug_call *call, const snug_step *step,
                              const fenced_operand *operands) {
    if (step->operand_count > MOST_OPERANDS) return kernel(call);
    snug_ref refs[MOST_OPERANDS];
    moved_operand moved[SLOTS] = {0};
    for (uint32_t i = 0; i < step->operand_count; i++) {
        refs[i] = call->operands[i];
        if (i >= SLOTS || refs[i] == SNUG_ABSENT) continue;
        moved[i] = find_movable_part(call, i, &operands[i]);
        if (moved[i].home && moved[i].bytes <= SLOT_BYTES) refs[i] = move_to_slot(call, i, &moved[i]);
    }
    snug_call fenced = *call;
    fenced.operands = refs;
    raise_fence();
    snug_status status = kernel(&fenced);
    for (size_t i = 0; i < SLOTS; i++)
        if (moved[i].copy && operands[i].is_written) memcpy(moved[i].home, moved[i].copy, moved[i].bytes);
    return stray_address ? report_stray(call, step, moved) : status;
}

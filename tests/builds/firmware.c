/* Runs fixtures, compiled or else LOADED, in exactly the arena that the host reports, and under interrupts. */
#include <stdio.h>
#include <string.h>

#include "board/expect.h"
#include "board/fixture_files.h"
#include "board/fixture_frames.h"
#include "cortex-m/registers.h"
#include "interrupts.h"
#include "trials.h"

#define CONFIGURATION_CONTROL 0xe000ed14U
enum { TRAP_UNALIGNED = 1 << 3 };

static _Alignas(16) uint8_t arena[1 << 20];

#ifdef TRAPS_UNALIGNED
/* These stand in for newlib's, which are built for a core that does not trap. */
void *memmove(void *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        size_t at = (uintptr_t)to < (uintptr_t)from ? i : bytes - 1 - i;
        ((volatile char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t bytes) { return memmove(to, from, bytes); }
#endif

static snug_status start_trial(const fixture_trial *trial, snug_net **net) {
#ifdef LOADED
    static _Alignas(16) uint8_t model[1 << 19];
    size_t model_bytes = read_part(trial->folder, "model.tflite", 0, model, sizeof model);
    snug_options options = {.optimize = trial->optimize};
    return snug_load(model, model_bytes, &options, arena, trial->arena_bytes, net);
#else
    return snug_start(trial->program, arena, trial->arena_bytes, net);
#endif
}

int main(void) {
#ifdef TRAPS_UNALIGNED
    *device_register(CONFIGURATION_CONTROL) |= TRAP_UNALIGNED;
#endif
    start_interrupts();
    for (const fixture_trial *trial = fixture_trials; trial != fixture_trials + fixture_trial_count; trial++) {
        printf("%s, for %s\n", strrchr(trial->folder, '/') + 1, trial->optimize == SNUG_OPTIMIZE_RAM ? "RAM" : "speed");
        snug_net *net;
        expect_between("arena bytes", trial->arena_bytes, 16, sizeof arena);
        expect_equal("status of the start", start_trial(trial, &net), SNUG_OK);
        expect_equal("bytes used", snug_arena_bytes(net), trial->arena_bytes);
        expect_fixture_outputs(trial->folder, net);
    }
    expect_between("interrupts", interrupt_count(), 1000, UINT32_MAX);
    return 0;
}

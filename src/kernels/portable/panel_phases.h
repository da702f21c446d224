/* A transposed convolution by panels. The outputs whose positions are equal modulo the stride are a phase. They all use
 * the same taps, so each phase is an ordinary convolution with a part of the filter. */
#ifndef SNUG_KERNELS_PORTABLE_PANEL_PHASES_H
#define SNUG_KERNELS_PORTABLE_PANEL_PHASES_H

#include "kernels/portable/panel_windows.h"

/* Takes a snug_panel_window_params, and a plain filter that is no smaller than the stride along either axis. */
snug_status snug_transposed_by_panels(const snug_call *call, const snug_panel_loops *loops);

#endif

#include "support/progress.h"

#include "support/system.h"

enum { QUIET_EFFORT = 20000000 }; /* a search that ends within this is not worth a word */

static _Thread_local int shown_percent = -1;

static void show_progress(void *user, uint64_t spent, uint64_t effort) {
    (void)user;
    if (spent < QUIET_EFFORT || spent > effort) return;
    int percent = (int)(100.0 * (double)spent / (double)effort);
    if (percent != shown_percent) fprintf(stderr, "\rSearching for a packing: %d%% of the effort spent\033[K", percent);
    shown_percent = percent;
}

snug_search_limits limits_with_progress(uint64_t effort) {
    return (snug_search_limits){.effort = effort, .progress = is_terminal(stderr) ? show_progress : NULL};
}

void show_files_done(size_t done, size_t total) {
    int percent = (int)(100.0 * (double)done / (double)total);
    if (percent == shown_percent || !is_terminal(stderr)) return;
    fprintf(stderr, "\rEvaluating: %zu of %zu files, %d%%\033[K", done, total, percent);
    shown_percent = percent;
}

void clear_progress(void) {
    if (shown_percent >= 0) fputs("\r\033[K", stderr);
    shown_percent = -1;
}

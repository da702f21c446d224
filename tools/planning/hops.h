/* What a sliding window saves and costs, and what other plans and hops would. */
#ifndef SNUG_TOOLS_HOPS_H
#define SNUG_TOOLS_HOPS_H

#include "hops/hops.h"
#include "planning/planned.h"
#include "planning/survey.h"

/* Is shown the steps of the whole window at each attempt of a build, unless input 0 cannot hop. */
typedef struct hop_watcher hop_watcher;
typedef void hop_sighting(hop_watcher *watcher, const snug_hops *hops, snug_time_axis time);
struct hop_watcher {
    snug_placer placer, *first;
    hop_sighting *see;
};

void watch_hops(snug_build_request *request, hop_watcher *watcher, hop_sighting *see);

/* Each operator's multiply-accumulates in one invoke. With a hop they are in proportion to the rows that it makes. */
uint64_t *invoked_macs(const surveyed_model *surveyed, const planned_model *planned);

typedef struct hop_choice {
    uint32_t steps;
    uint64_t macs;      /* in one invoke */
    size_t arena_bytes; /* 0 if it cannot be planned */
} hop_choice;

enum { MOST_BETTER_HOPS = 5 };

typedef struct hop_study {
    hop_choice planned, whole_window, for_ram, for_speed;
    size_t kept_bytes;                   /* the state that the hop adds */
    hop_choice better[MOST_BETTER_HOPS]; /* hops that suit the strides, each planned for speed */
    size_t better_count;
} hop_study;

/* `planned` is the plan of the request, which has a hop. */
bool study_hop(const snug_build_request *request, const planned_model *planned, hop_study *study);

/* Lines of text: what the plan reuses, and how it compares. */
const char *reuse_text(const hop_study *study);
const char *hop_table(const hop_study *study);

#endif

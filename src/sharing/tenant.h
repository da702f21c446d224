/* A shared arena, and a net in it. A net's tail holds, from low to high: its bases, its snug_tenant, the
 * net, its state, and its program if it was loaded. */
#ifndef SNUG_SHARING_TENANT_H
#define SNUG_SHARING_TENANT_H

#include "memory/arena.h"
#include "runtime/net.h"
#include <snug/sharing.h>

typedef struct snug_tenant snug_tenant;

struct snug_shared {
    snug_region regions[SNUG_MAX_REGIONS]; /* aligned; unless it is split, the last ends where this record starts */
    uint8_t *tail_floor;                   /* the start of the memory that holds the tails */
    snug_net *highest;                     /* nets are listed by falling address */
    const snug_net *holder;                /* of the head, or NULL */
    uint8_t fast_count;                    /* regions before the last */
    bool split;
    bool has_outputs; /* the holder has finished an invoke */
    uint8_t skipped;  /* bytes before tail_floor that the caller gave */
};

/* A request that is bound to a net. */
typedef struct snug_lease {
    void (*end)(snug_net *net, bool succeeded); /* NULL when there is none */
    struct snug_tracker *tracker;
    uint64_t managed; /* a bit for each external tensor, in order, that is in a managed buffer */
} snug_lease;

struct snug_tenant {
    snug_lease lease;
    snug_shared *shared;
    snug_net *lower;
    uint32_t working_bytes, tail_bytes;
};

/* The room that they take on a target. */
#define SNUG_SHARED_BYTES(pointer_bytes) (12 * (pointer_bytes))
#define SNUG_TENANT_BYTES(pointer_bytes) (16 + 4 * (pointer_bytes))

static inline snug_tenant *snug_tenant_of(const snug_net *net) { return (snug_tenant *)(void *)net - 1; }

static inline uint8_t **snug_tenant_bases(const snug_net *net) {
    return (uint8_t **)(void *)snug_tenant_of(net) - SNUG_REGION_COUNT - net->program->layout->extra_bases;
}

/* What a tail has below its net. */
static inline uint32_t snug_tenant_prefix_bytes(const snug_layout *layout) {
    uint32_t pointer_bytes = layout->net_bytes / (uint32_t)SNUG_NET_BYTES(1);
    return snug_align(SNUG_TENANT_BYTES(pointer_bytes) + (SNUG_REGION_COUNT + layout->extra_bases) * pointer_bytes);
}

/* What a net needs of a shared arena's last region, and for its tail. */
typedef struct snug_rent {
    size_t working_bytes, tail_bytes;
} snug_rent;

/* The two sizes are what loading took, and 0 for a compiled program. */
static inline snug_rent snug_rent_for(const snug_layout *layout, size_t planning_bytes, size_t program_bytes) {
    return (snug_rent){planning_bytes > layout->head_bytes ? planning_bytes : layout->head_bytes,
                       snug_tenant_prefix_bytes(layout) + layout->net_bytes + layout->state_bytes + program_bytes};
}

/* Free memory for a tail: a gap that an unloaded net left, or all that lies below the lowest tail. */
typedef struct snug_vacancy {
    snug_net **link; /* where a net that goes here is listed */
    uint8_t *start, *end;
} snug_vacancy;

/* shared.c */
snug_vacancy snug_first_vacancy(snug_shared *shared);
bool snug_next_vacancy(const snug_shared *shared, snug_vacancy *vacancy); /* false after the lowest */
size_t snug_working_capacity(const snug_shared *shared);                  /* the last region, below any tails */
bool snug_rent_fits(const snug_shared *shared, const snug_vacancy *vacancy, snug_rent rent);

/* Explains why a net does not fit in the lowest vacancy. */
snug_status snug_refuse_rent(const snug_shared *shared, snug_rent rent, bool is_lower_bound, snug_error *error);

/* Starts a net whose tail ends with the vacancy. */
snug_status snug_move_in(snug_shared *shared, const snug_vacancy *vacancy, const snug_program *program, snug_rent rent,
                         const snug_options *options, snug_net **net);

/* tenant.c */
extern const snug_tenant_calls snug_tenant_behaviour;

#endif

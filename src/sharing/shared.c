/* A shared arena's memory: its regions, and the list of its tails. */
#include "base/report.h"
#include "sharing/span.h"
#include "sharing/tenant.h"
#include <string.h>

_Static_assert(sizeof(snug_shared) <= SNUG_SHARED_BYTES(sizeof(void *)), "plans leave this much for a shared arena");
_Static_assert(sizeof(snug_tenant) <= SNUG_TENANT_BYTES(sizeof(void *)), "plans leave this much for a tenant");
_Static_assert(SNUG_MAX_REGIONS == SNUG_MAX_FAST_REGIONS + 1, "every region but the last is a fast one");

enum { SHARED_RECORD_BYTES = SNUG_SHARED_BYTES(sizeof(void *)) };

static snug_region aligned_region(snug_region region) {
    size_t skipped = snug_misalignment(region.memory);
    if (region.bytes < skipped) return (snug_region){region.memory, 0};
    return (snug_region){(uint8_t *)region.memory + skipped,
                         (region.bytes - skipped) / SNUG_ALIGNMENT * SNUG_ALIGNMENT};
}

static bool regions_are_valid(const snug_region *regions, size_t count, const snug_region *persistent) {
    if (!regions || !count || count > SNUG_MAX_REGIONS || (persistent && !persistent->memory)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!regions[i].memory || (persistent && snug_regions_overlap(regions[i], *persistent))) return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (snug_regions_overlap(regions[i], regions[earlier])) return false;
    }
    return true;
}

snug_status snug_shared_create_regions(const snug_region *regions, size_t region_count, const snug_region *persistent,
                                       snug_shared **shared) {
    if (shared) *shared = NULL;
    if (!shared || !regions_are_valid(regions, region_count, persistent)) return SNUG_ERROR_ARGUMENT;
    snug_region given = persistent ? *persistent : regions[region_count - 1], tails = aligned_region(given);
    if (tails.bytes < SHARED_RECORD_BYTES) return SNUG_ERROR_ARENA;
    snug_shared *created = (void *)((uint8_t *)tails.memory + tails.bytes - SHARED_RECORD_BYTES);
    *created = (snug_shared){.tail_floor = tails.memory,
                             .fast_count = (uint8_t)(region_count - 1),
                             .split = persistent != NULL,
                             .skipped = (uint8_t)snug_misalignment(given.memory)};
    for (size_t i = 0; i < region_count; i++) created->regions[i] = aligned_region(regions[i]);
    if (!persistent) created->regions[region_count - 1].bytes -= SHARED_RECORD_BYTES;
    *shared = created;
    return SNUG_OK;
}

snug_status snug_shared_create(void *memory, size_t bytes, snug_shared **shared) {
    return snug_shared_create_regions(&(snug_region){memory, bytes}, 1, NULL, shared);
}

static uint8_t *tail_start_of(const snug_net *net) {
    return (uint8_t *)net - snug_tenant_prefix_bytes(net->program->layout);
}

static snug_vacancy vacancy_at(const snug_shared *shared, snug_net **link, uint8_t *end) {
    return (snug_vacancy){link, *link ? tail_start_of(*link) + snug_tenant_of(*link)->tail_bytes : shared->tail_floor,
                          end};
}

snug_vacancy snug_first_vacancy(snug_shared *shared) { return vacancy_at(shared, &shared->highest, (uint8_t *)shared); }

bool snug_next_vacancy(const snug_shared *shared, snug_vacancy *vacancy) {
    snug_net *net = *vacancy->link;
    if (net) *vacancy = vacancy_at(shared, &snug_tenant_of(net)->lower, tail_start_of(net));
    return net != NULL;
}

static const uint8_t *lowest_tail(const snug_shared *shared) {
    const uint8_t *lowest = (const uint8_t *)shared;
    for (const snug_net *net = shared->highest; net; net = snug_tenant_of(net)->lower) lowest = tail_start_of(net);
    return lowest;
}

size_t snug_shared_persistent_bytes(const snug_shared *shared) {
    return shared ? (size_t)((const uint8_t *)shared - lowest_tail(shared)) + SHARED_RECORD_BYTES : 0;
}

static size_t working_bytes_with(const snug_shared *shared, size_t most) {
    for (const snug_net *net = shared->highest; net; net = snug_tenant_of(net)->lower)
        if (snug_tenant_of(net)->working_bytes > most) most = snug_tenant_of(net)->working_bytes;
    return most;
}

size_t snug_shared_working_bytes(const snug_shared *shared) { return shared ? working_bytes_with(shared, 0) : 0; }

size_t snug_working_capacity(const snug_shared *shared) {
    return shared->split ? shared->regions[shared->fast_count].bytes
                         : (size_t)(lowest_tail(shared) - shared->tail_floor);
}

bool snug_rent_fits(const snug_shared *shared, const snug_vacancy *vacancy, snug_rent rent) {
    size_t needed = working_bytes_with(shared, rent.working_bytes);
    if (!shared->split && !*vacancy->link) needed += rent.tail_bytes;
    return rent.tail_bytes <= (size_t)(vacancy->end - vacancy->start) && needed <= snug_working_capacity(shared);
}

static snug_status refuse_memory(snug_error *error, const char *name, size_t bytes, size_t needed,
                                 bool is_lower_bound) {
    if (needed <= bytes) needed = bytes + SNUG_ALIGNMENT;
    snug_fail(error, SNUG_ERROR_ARENA, "%s has %zu bytes but with this model needs %s%zu (%zu more)", name, bytes,
              is_lower_bound ? "at least " : "", needed, needed - bytes);
    if (error) {
        error->needed_bytes = needed;
        error->needed_is_lower_bound = is_lower_bound;
    }
    return SNUG_ERROR_ARENA;
}

snug_status snug_refuse_rent(const snug_shared *shared, snug_rent rent, bool is_lower_bound, snug_error *error) {
    size_t working = working_bytes_with(shared, rent.working_bytes);
    size_t tails = shared->skipped + snug_shared_persistent_bytes(shared) + rent.tail_bytes;
    size_t bytes = shared->skipped + (size_t)((const uint8_t *)shared - shared->tail_floor) + SHARED_RECORD_BYTES;
    if (!shared->split) return refuse_memory(error, "the shared arena", bytes, working + tails, is_lower_bound);
    if (working <= snug_working_capacity(shared))
        return refuse_memory(error, "the persistent memory", bytes, tails, is_lower_bound);
    return refuse_memory(error, "the working memory", snug_working_capacity(shared), working, is_lower_bound);
}

static snug_status begin_tenant(snug_net *net, snug_error *error) {
    snug_hooks hooks = {.error = error};
    net->hooks = &hooks;
    snug_fail(error, SNUG_OK, "%s", "");
    snug_status status = snug_begin(net);
    net->hooks = NULL;
    if (error && error->status != status)
        snug_fail(error, status, "operator %d failed to start with status %d", (int)net->failed_operator, (int)status);
    return status;
}

snug_status snug_move_in(snug_shared *shared, const snug_vacancy *vacancy, const snug_program *program, snug_rent rent,
                         const snug_options *options, snug_net **net) {
    const snug_layout *layout = program->layout;
    uint8_t *start = vacancy->end - rent.tail_bytes;
    memset(start, 0, snug_tenant_prefix_bytes(layout));
    snug_net *started = (void *)(start + snug_tenant_prefix_bytes(layout));
    *started = (snug_net){.program = program,
                          .head = shared->regions[shared->fast_count].memory,
                          .external_context = options ? options->external_context : NULL,
                          .tenant = &snug_tenant_behaviour};
    *snug_tenant_of(started) = (snug_tenant){.shared = shared,
                                             .lower = *vacancy->link,
                                             .working_bytes = (uint32_t)rent.working_bytes,
                                             .tail_bytes = (uint32_t)rent.tail_bytes};
    uint8_t **bases = snug_tenant_bases(started);
    snug_net_bases(started, bases);
    for (uint32_t i = 0; i < snug_extras_of(layout)->region_count; i++)
        bases[SNUG_REGION_COUNT + i] = shared->regions[i].memory;
    snug_claim(started);
    snug_status status = begin_tenant(started, options ? options->error : NULL);
    shared->has_outputs = false;
    if (status == SNUG_OK)
        *net = *vacancy->link = started;
    else
        snug_shared_evict(shared);
    return status;
}

static snug_status check_fast_regions(const snug_shared *shared, const snug_extras *extras, snug_error *error) {
    if (extras->region_count > shared->fast_count)
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "the model was compiled for %u regions but the arena has %u",
                         extras->region_count + 1u, shared->fast_count + 1u);
    static const char *const names[SNUG_MAX_FAST_REGIONS] = {"region 0", "region 1", "region 2"};
    for (uint32_t i = 0; i < SNUG_MAX_FAST_REGIONS; i++)
        if (extras->region_bytes[i] > shared->regions[i].bytes)
            return refuse_memory(error, names[i], shared->regions[i].bytes, extras->region_bytes[i], false);
    return SNUG_OK;
}

snug_status snug_shared_start(snug_shared *shared, const snug_program *program, const snug_options *options,
                              snug_net **net) {
    snug_error *error = options ? options->error : NULL;
    if (net) *net = NULL;
    if (!shared || !program || !net)
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "`shared`, `program` or `net` is NULL");
    if (program->layout->net_bytes < SNUG_NET_BYTES(sizeof(void *)))
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "the model was compiled for smaller pointers");
    SNUG_TRY(check_fast_regions(shared, snug_extras_of(program->layout), error));
    snug_rent rent = snug_rent_for(program->layout, 0, 0);
    snug_vacancy vacancy = snug_first_vacancy(shared);
    while (!snug_rent_fits(shared, &vacancy, rent))
        if (!snug_next_vacancy(shared, &vacancy)) return snug_refuse_rent(shared, rent, false, error);
    return snug_move_in(shared, &vacancy, program, rent, options, net);
}

snug_status snug_shared_unload(snug_shared *shared, snug_net *net) {
    if (!shared || !net) return SNUG_ERROR_ARGUMENT;
    snug_net **link = &shared->highest;
    while (*link && *link != net) link = &snug_tenant_of(*link)->lower;
    if (!*link) return SNUG_ERROR_ARGUMENT;
    snug_cancel(net);
    *link = snug_tenant_of(net)->lower;
    if (shared->holder == net) snug_shared_evict(shared);
    return SNUG_OK;
}

void snug_shared_evict(snug_shared *shared) {
    if (shared) shared->holder = NULL;
}

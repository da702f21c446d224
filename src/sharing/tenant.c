/* Runs a net in a shared arena, and keeps track of whose the head is. */
#include "sharing/tenant.h"

#include "runtime/externals.h"

static void take_head(snug_net *net) {
    snug_shared *shared = snug_tenant_of(net)->shared;
    if (shared->holder == net) return;
    shared->holder = net;
    shared->has_outputs = false;
}

static void end_lease(snug_net *net, bool succeeded) {
    snug_lease *lease = &snug_tenant_of(net)->lease;
    if (!lease->end) return;
    lease->end(net, succeeded);
    *lease = (snug_lease){0};
    const snug_layout *layout = net->program->layout;
    for (uint32_t i = snug_extras_of(layout)->region_count; i < layout->extra_bases; i++)
        snug_tenant_bases(net)[SNUG_REGION_COUNT + i] = NULL;
}

static void cancel_tenant(snug_net *net) {
    net->paused_row = 0;
    end_lease(net, false);
}

/* Of a ref that is not absent. */
static uint32_t base_of_ref(const snug_net *net, snug_ref ref) {
    if (snug_ref_region(ref) != SNUG_REGION_PLACE) return snug_ref_region(ref);
    return ((const snug_place *)snug_table_data(net->program, snug_ref_offset(ref)))->base;
}

static bool lies_in_head(const snug_net *net, snug_ref ref) {
    if (ref == SNUG_ABSENT) return false;
    uint32_t base = base_of_ref(net, ref);
    return base == SNUG_REGION_HEAD || base - SNUG_REGION_COUNT < snug_extras_of(net->program->layout)->region_count;
}

static const snug_tensor_record *visible_records(const snug_net *net) {
    return snug_table_data(net->program, net->program->layout->tensors_at);
}

static void *locate_for_tenant(const snug_net *net, const snug_tensor_record *record) {
    /* An external tensor has no base between requests, and C allows no offset from NULL, not even 0. */
    if (record->data == SNUG_ABSENT || !snug_tenant_bases(net)[base_of_ref(net, record->data)]) return NULL;
    if (lies_in_head(net, record->data)) {
        const snug_shared *shared = snug_tenant_of(net)->shared;
        bool is_input = record < visible_records(net) + net->program->layout->input_count;
        if (shared->holder != net || !(is_input || shared->has_outputs)) return NULL;
    }
    return snug_locate(snug_tenant_bases(net), record->data);
}

static snug_status check_ready(const snug_net *net, uint32_t rows) {
    const snug_tenant *tenant = snug_tenant_of(net);
    const snug_layout *layout = net->program->layout;
    if (layout->extra_bases > snug_extras_of(layout)->region_count && !tenant->lease.end) return SNUG_ERROR_ARGUMENT;
    if (tenant->shared->holder == net) return SNUG_OK;
    if (net->paused_row && rows != SNUG_ALL_ROWS) return SNUG_ERROR_DISPLACED;
    for (uint32_t i = 0; i < layout->input_count; i++)
        if (visible_records(net)[i].bytes && lies_in_head(net, visible_records(net)[i].data))
            return SNUG_ERROR_DISPLACED;
    return SNUG_OK;
}

static snug_status invoke_tenant(snug_net *net, uint32_t rows) {
    const snug_layout *layout = net->program->layout;
    snug_status status = check_ready(net, rows);
    net->failed_operator = -1;
    if (status == SNUG_OK) {
        take_head(net);
        status = snug_execute_rows(net, snug_tenant_bases(net), layout->invoke_entry, layout->entry_count, rows);
        snug_tenant_of(net)->shared->has_outputs = status == SNUG_OK;
    }
    if (status == SNUG_PAUSED) return status;
    net->paused_row = 0;
    end_lease(net, status == SNUG_OK);
    return status;
}

/* The steps of a start or a reset may have scratch. They do not give a displaced net its inputs back. */
static snug_status prepare_tenant(snug_net *net, uint32_t first, uint32_t end) {
    snug_shared *shared = snug_tenant_of(net)->shared;
    if (net->paused_row) cancel_tenant(net);
    if (first < end) shared->has_outputs = false;
    if (first < end && shared->holder != net) shared->holder = NULL;
    return snug_execute_rows(net, snug_tenant_bases(net), first, end, SNUG_ALL_ROWS);
}

static snug_status execute_tenant(snug_net *net, uint32_t first, uint32_t end, uint32_t rows) {
    const snug_layout *layout = net->program->layout;
    if (first != layout->invoke_entry || end != layout->entry_count) return prepare_tenant(net, first, end);
    snug_status status = invoke_tenant(net, rows);
    /* A model without steps has a reset that looks just like its invoke, and neither can fail. */
    return first < end ? status : SNUG_OK;
}

const snug_tenant_calls snug_tenant_behaviour = {execute_tenant, locate_for_tenant, cancel_tenant};

snug_status snug_claim(snug_net *net) {
    if (!net) return SNUG_ERROR_ARGUMENT;
    if (!net->tenant) return SNUG_OK;
    if (net->paused_row && snug_tenant_of(net)->shared->holder != net) cancel_tenant(net);
    take_head(net);
    return SNUG_OK;
}

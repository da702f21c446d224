/* Random calls on a tracker and two nets, against a plain model of the rules. */
#include "support/kit.h"
#include "support/random.h"
#include "support/tenants.h"
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 7, NETS = 2, CALLS = 4000, SEEDS = 25 };

/* One for every buffer ever made. All of a buffer's elements are equal. */
typedef struct ideal_buffer {
    snug_token token;
    void *memory;   /* NULL once released */
    unsigned roles; /* bit 4 * net + argument */
    unsigned users;
    int32_t value;
    bool alive, initialized;
} ideal_buffer;

static struct {
    uint64_t seed;
    snug_tracker *tracker;
    snug_net *nets[NETS];
    ideal_buffer buffers[CALLS + 1], *bound[NETS][4]; /* buffer 0 never existed */
    size_t buffer_count, alive_count;
    unsigned successes, failures;
} ideal;

static int32_t pick(int32_t count) { return random_between(&ideal.seed, 0, count - 1); }

static ideal_buffer *pick_buffer(void) {
    ideal_buffer *buffer = NULL;
    for (int tries = pick(8) ? 200 : 1; tries-- && !(buffer && buffer->alive);)
        buffer = &ideal.buffers[pick((int32_t)ideal.buffer_count + 1)];
    return buffer;
}

static void release_memory(void *user, void *memory) {
    (void)user;
    size_t i = ideal.buffer_count;
    while (ideal.buffers[i].memory != memory) assert_int_not_equal(--i, 0);
    free(memory);
    ideal.buffers[i].memory = NULL;
}

static void try_create(void) {
    ideal_buffer made = {.roles = pick(4) ? 255 : (unsigned)pick(256), .alive = true};
    snug_role roles[8];
    snug_buffer_descriptor descriptor = {.roles = roles};
    for (unsigned bit = 0; bit < 8; bit++)
        if (made.roles >> bit & 1)
            roles[descriptor.role_count++] =
                (snug_role){ideal.nets[bit / 4], bit & 1, bit & 2 ? SNUG_OUTPUT : SNUG_INPUT, 1};
    block memory = junk_block(SNUG_BUFFER_BYTES(PAIR_BYTES, descriptor.role_count));
    snug_status expected = !made.roles ? SNUG_ERROR_ARGUMENT : ideal.alive_count == SLOTS ? SNUG_ERROR_ARENA : SNUG_OK;
    assert_int_equal(snug_buffer_create(ideal.tracker, &descriptor, memory.data, memory.bytes, &made.token, NULL),
                     expected);
    if (expected != SNUG_OK) {
        free(memory.data);
        return;
    }
    for (size_t i = 0; i <= ideal.buffer_count; i++) assert_true(ideal.buffers[i].token != made.token);
    made.memory = memory.data;
    ideal.buffers[++ideal.buffer_count] = made;
    ideal.alive_count++;
}

static void try_free(ideal_buffer *buffer) {
    assert_int_equal(snug_buffer_free(ideal.tracker, buffer->token), buffer->alive ? SNUG_OK : SNUG_ERROR_ARGUMENT);
    ideal.alive_count -= buffer->alive;
    buffer->alive = false;
}

static void try_write(ideal_buffer *buffer) {
    int32_t value = pick(8), values[PAIR_COUNT] = {value, value, value, value, value, value};
    bool fits = pick(10);
    snug_status expected = !buffer->alive  ? SNUG_ERROR_ARGUMENT
                           : buffer->users ? SNUG_ERROR_BUSY
                           : fits          ? SNUG_OK
                                           : SNUG_ERROR_ARGUMENT;
    assert_int_equal(snug_buffer_write(ideal.tracker, buffer->token, values, PAIR_BYTES - !fits, NULL), expected);
    if (!buffer->alive || buffer->users) return;
    buffer->initialized = fits;
    buffer->value = value;
}

static void try_read(const ideal_buffer *buffer) {
    int32_t values[PAIR_COUNT];
    snug_status expected = !buffer->alive        ? SNUG_ERROR_ARGUMENT
                           : buffer->initialized ? SNUG_OK
                                                 : SNUG_ERROR_UNINITIALIZED;
    assert_int_equal(snug_buffer_read(ideal.tracker, buffer->token, values, PAIR_BYTES), expected);
    for (size_t i = 0; expected == SNUG_OK && i < PAIR_COUNT; i++) assert_int_equal(values[i], buffer->value);
}

static snug_status ideal_verdict(int32_t net, ideal_buffer *const *chosen) {
    if (ideal.bound[net][0]) return SNUG_ERROR_BUSY;
    for (int32_t i = 0; i < 4; i++) {
        if (!chosen[i]->alive || !(chosen[i]->roles >> (4 * net + i) & 1)) return SNUG_ERROR_ARGUMENT;
        if (i < 2 && !chosen[i]->initialized) return SNUG_ERROR_UNINITIALIZED;
        for (int32_t earlier = 0; i >= 2 && earlier < i; earlier++)
            if (chosen[earlier] == chosen[i]) return SNUG_ERROR_ARGUMENT;
        if (i >= 2 && chosen[i]->users) return SNUG_ERROR_BUSY;
    }
    return SNUG_OK;
}

static void try_bind(int32_t net) {
    ideal_buffer *chosen[4];
    snug_argument arguments[4];
    for (size_t i = 0; i < 4; i++) arguments[i] = (snug_argument){.token = (chosen[i] = pick_buffer())->token};
    snug_status expected = ideal_verdict(net, chosen);
    snug_request request = {ideal.tracker, arguments, 2, arguments + 2, 2};
    assert_int_equal(snug_bind_request(ideal.nets[net], &request, NULL), expected);
    for (size_t i = 0; expected == SNUG_OK && i < 4; i++) {
        (ideal.bound[net][i] = chosen[i])->users++;
        chosen[i]->initialized = i < 2;
    }
}

static void try_finish(int32_t net, bool cancels) {
    ideal_buffer **bound = ideal.bound[net];
    snug_status expected = !bound[0] ? SNUG_ERROR_ARGUMENT : bound[1]->value ? SNUG_OK : SNUG_ERROR_DOMAIN;
    if (cancels)
        snug_cancel(ideal.nets[net]);
    else
        assert_int_equal(snug_invoke(ideal.nets[net]), expected);
    if (!bound[0]) return;
    bound[2]->initialized = bound[3]->initialized = !cancels && expected == SNUG_OK;
    ++*(bound[2]->initialized ? &ideal.successes : &ideal.failures);
    bound[2]->value = bound[0]->value + bound[1]->value;
    bound[3]->value = bound[1]->value ? bound[0]->value / bound[1]->value : 0;
    for (size_t i = 0; i < 4; i++) bound[i]->users--;
    bound[0] = NULL;
}

static void make_a_call(void) {
    int32_t choice = pick(20);
    if (choice < 2)
        try_create();
    else if (choice < 3)
        try_free(pick_buffer());
    else if (choice < 9)
        try_write(pick_buffer());
    else if (choice < 12)
        try_read(pick_buffer());
    else if (choice < 18)
        try_bind(pick(NETS));
    else
        try_finish(pick(NETS), !pick(5));
    for (const ideal_buffer *buffer = ideal.buffers; buffer <= ideal.buffers + ideal.buffer_count; buffer++)
        if ((buffer->memory != NULL) != (buffer->alive || buffer->users)) fail_msg("a release came at the wrong time");
}

static void the_tracker_agrees_with_the_model(void **state) {
    (void)state;
    block model = pair_model(), arena = junk_block(1 << 13), slots = junk_block(SNUG_TRACKER_BYTES(SLOTS));
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        memset(&ideal, 0, sizeof ideal);
        ideal.seed = seed;
        snug_shared *shared;
        assert_int_equal(snug_shared_create(arena.data, arena.bytes, &shared), SNUG_OK);
        for (size_t i = 0; i < NETS; i++) ideal.nets[i] = load_all_external(shared, model, 2, 2);
        snug_tracker_hooks hooks = {.release = release_memory};
        assert_int_equal(snug_tracker_create(slots.data, slots.bytes, &hooks, &ideal.tracker), SNUG_OK);
        for (int i = 0; i < CALLS; i++) make_a_call();
        assert_true(ideal.successes > 10 && ideal.failures > 0);
        for (size_t i = 0; i <= ideal.buffer_count; i++) free(ideal.buffers[i].memory);
    }
    free(model.data);
    free(arena.data);
    free(slots.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tracker_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

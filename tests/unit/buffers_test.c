/* The rules of managed buffers and requests, one by one. */
#include "support/kit.h"
#include "support/tenants.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 8, BUFFER_ROOM = SNUG_BUFFER_BYTES(PAIR_BYTES, 8), MAX_BLOCKS = 64 };

#define EXTENTS(...) ((snug_extents){(int32_t)SNUG_COUNT_OF(int32_t, __VA_ARGS__), (const int32_t[]){__VA_ARGS__}})
#define ROLES(...)                                                       \
    ((snug_buffer_descriptor){.roles = (const snug_role[]){__VA_ARGS__}, \
                              .role_count = SNUG_COUNT_OF(snug_role, __VA_ARGS__)})
#define IN(of, at) \
    { .net = (of), .direction = SNUG_INPUT, .position = (at) }
#define OUT(of, at) \
    { .net = (of), .direction = SNUG_OUTPUT, .position = (at) }

static const int32_t counting[PAIR_COUNT] = {10, 20, 30, 40, 50, 60}, twos[PAIR_COUNT] = {2, 2, 2, 2, 2, 2},
                     zeros[PAIR_COUNT];

static struct {
    snug_shared *shared;
    snug_tracker *tracker;
    snug_net *net, *twin;
    snug_error error;
    block blocks[MAX_BLOCKS];
    size_t block_count;
    int locks_held, lock_count, release_count;
    void *released;
    snug_argument arguments[4]; /* two inputs, then two outputs */
} world;

static block kept(block memory) {
    assert_true(world.block_count < MAX_BLOCKS);
    return world.blocks[world.block_count++] = memory;
}

static void take_lock(void *user) {
    assert_ptr_equal(user, &world);
    assert_int_equal(world.locks_held++, 0);
    world.lock_count++;
}

static void drop_lock(void *user) {
    (void)user;
    assert_int_equal(--world.locks_held, 0);
}

static void note_release(void *user, void *memory) {
    (void)user;
    assert_int_equal(world.locks_held, 0);
    world.released = memory;
    world.release_count++;
}

static snug_status create(snug_buffer_descriptor descriptor, snug_token *token) {
    return snug_buffer_create(world.tracker, &descriptor, kept(junk_block(BUFFER_ROOM)).data, BUFFER_ROOM, token,
                              &world.error);
}

/* A buffer for every role of both nets; `values` may be NULL. */
static snug_token pair_buffer(const int32_t *values) {
    snug_token token;
    assert_int_equal(create(ROLES(IN(world.net, 0), IN(world.net, 1), OUT(world.net, 0), OUT(world.net, 1),
                                  IN(world.twin, 0), IN(world.twin, 1), OUT(world.twin, 0), OUT(world.twin, 1)),
                            &token),
                     SNUG_OK);
    if (values) assert_int_equal(snug_buffer_write(world.tracker, token, values, PAIR_BYTES, NULL), SNUG_OK);
    return token;
}

static int set_up(void **state) {
    (void)state;
    memset(&world, 0, sizeof world);
    block arena = kept(junk_block(1 << 14)), slots = kept(junk_block(SNUG_TRACKER_BYTES(SLOTS))),
          model = kept(pair_model());
    assert_int_equal(snug_shared_create(arena.data, arena.bytes, &world.shared), SNUG_OK);
    snug_tracker_hooks hooks = {&world, take_lock, drop_lock, note_release};
    assert_int_equal(snug_tracker_create(slots.data, slots.bytes, &hooks, &world.tracker), SNUG_OK);
    world.net = load_all_external(world.shared, model, 2, 2);
    world.twin = load_all_external(world.shared, model, 2, 2);
    const int32_t *contents[] = {counting, twos, NULL, NULL};
    for (size_t i = 0; i < 4; i++) world.arguments[i].token = pair_buffer(contents[i]);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    while (world.block_count) free(world.blocks[--world.block_count].data);
    return world.locks_held;
}

static snug_net *identity(snug_test_tensor tensor) {
    return load_all_external(world.shared, kept(identity_model(tensor)), 1, 1);
}

static snug_token token_at(size_t argument) { return world.arguments[argument].token; }

static snug_status bind_to(snug_net *net) {
    return snug_bind_request(net, &(snug_request){world.tracker, world.arguments, 2, world.arguments + 2, 2},
                             &world.error);
}

static void run_on(snug_net *net) {
    assert_int_equal(bind_to(net), SNUG_OK);
    assert_int_equal(snug_invoke(net), SNUG_OK);
}

static bool is_initialized(snug_token token) {
    snug_buffer_info info;
    assert_int_equal(snug_buffer_describe(world.tracker, token, &info), SNUG_OK);
    return info.initialized;
}

static int32_t last_value(snug_token token) {
    int32_t values[PAIR_COUNT];
    assert_int_equal(snug_buffer_read(world.tracker, token, values, sizeof values), SNUG_OK);
    return values[PAIR_COUNT - 1];
}

static void expect_no_buffer(snug_buffer_descriptor descriptor, snug_status status, const char *text) {
    snug_token token = 1;
    assert_int_equal(create(descriptor, &token), status);
    assert_int_equal(token, 0);
    assert_contains(world.error.message, text);
}

/* Tries the request with one argument replaced. */
static void expect_no_request(size_t index, snug_argument argument, snug_status status, const char *text) {
    snug_argument original = world.arguments[index];
    world.arguments[index] = argument;
    assert_int_equal(bind_to(world.net), status);
    assert_contains(world.error.message, text);
    world.arguments[index] = original;
}

static snug_argument plain(const void *memory) {
    return (snug_argument){.memory = (void *)memory, .bytes = PAIR_BYTES};
}

static void shapes_merge_where_both_are_known(void **state) {
    (void)state;
    const snug_extents good[] = {{0}, EXTENTS(0, 0), EXTENTS(2, 0), EXTENTS(2, 3)};
    const snug_extents bad[] = {EXTENTS(6), EXTENTS(3, 0), EXTENTS(2, 3, 1), EXTENTS(2, -1), {2, NULL}};
    snug_buffer_descriptor descriptor = ROLES(IN(world.net, 0));
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        snug_token token;
        descriptor.shape = good[i];
        assert_int_equal(create(descriptor, &token), SNUG_OK);
        assert_int_equal(snug_buffer_update_shape(world.tracker, token_at(0), good[i]), SNUG_OK);
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        descriptor.shape = bad[i];
        expect_no_buffer(descriptor, SNUG_ERROR_ARGUMENT, "shape conflicts");
        assert_int_equal(snug_buffer_update_shape(world.tracker, token_at(0), bad[i]), SNUG_ERROR_ARGUMENT);
    }
    snug_buffer_info info;
    assert_int_equal(snug_buffer_describe(world.tracker, token_at(0), &info), SNUG_OK);
    assert_true(info.initialized && info.type == SNUG_INT32 && info.bytes == PAIR_BYTES);
    assert_true(info.rank == 2 && info.dims[0] == 2 && info.dims[1] == 3);
}

static void a_descriptor_needs_valid_distinct_roles(void **state) {
    (void)state;
    expect_no_buffer((snug_buffer_descriptor){0}, SNUG_ERROR_ARGUMENT, "at least one role");
    expect_no_buffer(ROLES(IN(NULL, 0)), SNUG_ERROR_ARGUMENT, "role 0 has no net");
    expect_no_buffer(ROLES(IN(world.net, 0), OUT(world.net, 2)), SNUG_ERROR_ARGUMENT, "role 1 has a position");
    expect_no_buffer(ROLES({.net = world.net, .direction = 2}), SNUG_ERROR_ARGUMENT, "neither");
    expect_no_buffer(ROLES(IN(world.net, 1), IN(world.net, 1)), SNUG_ERROR_ARGUMENT, "role 1 repeats");
    const float bad[] = {-0.5f, 1.5f, NAN};
    for (size_t i = 0; i < 3; i++)
        expect_no_buffer(ROLES({.net = world.net, .frequency = bad[i]}), SNUG_ERROR_ARGUMENT, "frequency");
}

static void roles_must_agree(void **state) {
    (void)state;
    snug_test_tensor tensor = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(2, 2), NULL, 0.5f, 0);
    snug_net *first = identity(tensor);
    float scales[2], other_scales[2];
    snug_net *by_row = identity(snug_test_per_channel(SNUG_INT8, SNUG_SHAPE(2, 2), SNUG_REALS(1, 1, 2, 2), 0, scales));
    const struct {
        snug_net *net;
        snug_test_tensor other;
        const char *text;
    } cases[] = {
        {first, snug_test_quantized(SNUG_UINT8, SNUG_SHAPE(2, 2), NULL, 0.5f, 0), "differ in type"},
        {first, snug_test_quantized(SNUG_INT8, SNUG_SHAPE(4), NULL, 0.5f, 0), "differ in shape"},
        {first, snug_test_scaled(tensor, 0.25f, 0), "differ in scale"},
        {first, snug_test_scaled(tensor, 0.5f, 1), "differ in zero point"},
        {by_row, snug_test_per_channel(SNUG_INT8, SNUG_SHAPE(2, 2), SNUG_REALS(1, 2, 1, 2), 1, scales),
         "channel scales"},
        {by_row, snug_test_per_channel(SNUG_INT8, SNUG_SHAPE(2, 2), SNUG_REALS(1, 1, 3, 3), 0, other_scales),
         "channel scales"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_no_buffer(ROLES(OUT(cases[i].net, 0), IN(identity(cases[i].other), 0)), SNUG_ERROR_ARGUMENT,
                         cases[i].text);
    snug_token token;
    assert_int_equal(create(ROLES(OUT(by_row, 0), IN(by_row, 0)), &token), SNUG_OK);
}

static void a_scalar_takes_no_shape(void **state) {
    (void)state;
    snug_buffer_descriptor descriptor = ROLES(IN(identity(snug_test_float(SNUG_SCALAR, NULL)), 0));
    snug_token token;
    assert_int_equal(create(descriptor, &token), SNUG_OK);
    assert_int_equal(snug_buffer_write(world.tracker, token, zeros, 4, NULL), SNUG_OK);
    assert_int_equal(snug_buffer_write(world.tracker, token, zeros, 4, &EXTENTS(1)), SNUG_ERROR_ARGUMENT);
    descriptor.shape = EXTENTS(1);
    expect_no_buffer(descriptor, SNUG_ERROR_ARGUMENT, "shape conflicts");
}

static void creation_needs_a_size_memory_and_a_slot(void **state) {
    (void)state;
    expect_no_buffer(ROLES(IN(identity(snug_test_float(SNUG_SHAPE(0, 2), NULL)), 0)), SNUG_ERROR_UNSUPPORTED, "empty");
    snug_buffer_descriptor descriptor = ROLES(IN(world.net, 0));
    size_t needed = SNUG_BUFFER_BYTES(PAIR_BYTES, 1) + 15;
    uint8_t *odd = kept(junk_block(needed + 1)).data + 1;
    snug_token token;
    assert_int_equal(snug_buffer_create(world.tracker, &descriptor, NULL, needed, &token, NULL), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_buffer_create(world.tracker, &descriptor, odd, needed - 1, &token, &world.error),
                     SNUG_ERROR_ARENA);
    assert_int_equal(world.error.needed_bytes, needed);
    assert_int_equal(snug_buffer_create(world.tracker, &descriptor, odd, needed, &token, NULL), SNUG_OK);
    assert_false(is_initialized(token));
    for (int i = 5; i < SLOTS; i++) pair_buffer(NULL);
    expect_no_buffer(descriptor, SNUG_ERROR_ARENA, "full");
    assert_int_equal(snug_buffer_free(world.tracker, token), SNUG_OK);
    assert_ptr_equal(world.released, odd);

    snug_tracker *tracker;
    assert_int_equal(snug_tracker_create(odd, SNUG_TRACKER_BYTES(1), NULL, &tracker), SNUG_ERROR_ARENA);
    assert_int_equal(snug_tracker_create(odd, needed, &(snug_tracker_hooks){.lock = take_lock}, &tracker),
                     SNUG_ERROR_ARGUMENT);
}

static void a_failed_write_uninitializes(void **state) {
    (void)state;
    const struct {
        const void *data;
        size_t bytes;
        snug_extents shape;
    } bad[] = {{twos, PAIR_BYTES - 1, {0}},
               {NULL, PAIR_BYTES, {0}},
               {twos, PAIR_BYTES, EXTENTS(2, 0)},
               {twos, PAIR_BYTES, EXTENTS(3, 2)}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(snug_buffer_write(world.tracker, token_at(2), counting, PAIR_BYTES, &EXTENTS(2, 3)), SNUG_OK);
        assert_int_equal(last_value(token_at(2)), 60);
        assert_int_equal(snug_buffer_write(world.tracker, token_at(2), bad[i].data, bad[i].bytes, &bad[i].shape),
                         SNUG_ERROR_ARGUMENT);
        assert_false(is_initialized(token_at(2)));
    }
}

static void a_read_checks_its_size_before_the_contents(void **state) {
    (void)state;
    int32_t values[PAIR_COUNT + 1];
    assert_int_equal(snug_buffer_read(world.tracker, token_at(2), values, sizeof values), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_buffer_read(world.tracker, token_at(2), values, PAIR_BYTES), SNUG_ERROR_UNINITIALIZED);
    assert_int_equal(snug_buffer_read(world.tracker, token_at(0), NULL, PAIR_BYTES), SNUG_ERROR_ARGUMENT);
}

static void slots_are_reused_but_tokens_never(void **state) {
    (void)state;
    for (size_t i = 0; i < 4; i++) assert_int_equal(token_at(i), i + 1);
    assert_int_equal(snug_buffer_free(world.tracker, 2), SNUG_OK);
    assert_int_equal(snug_buffer_free(world.tracker, 3), SNUG_OK);
    assert_int_equal((uint32_t)pair_buffer(twos), 3);
    assert_int_equal((uint32_t)pair_buffer(twos), 2);
    assert_int_equal(pair_buffer(twos), 5);
    const snug_token unknown[] = {0, 2, 3, 6, 9, (snug_token)1 << 32 | 1, UINT64_MAX};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++) {
        int locks = world.lock_count;
        snug_buffer_info info;
        assert_int_equal(snug_buffer_describe(world.tracker, unknown[i], &info), SNUG_ERROR_ARGUMENT);
        assert_int_equal(snug_buffer_write(world.tracker, unknown[i], twos, PAIR_BYTES, NULL), SNUG_ERROR_ARGUMENT);
        assert_int_equal(snug_buffer_free(world.tracker, unknown[i]), SNUG_ERROR_ARGUMENT);
        assert_int_equal(world.lock_count, locks + 3);
    }
    assert_int_equal(world.release_count, 2);
}

static void inputs_are_checked_first_and_in_order(void **state) {
    (void)state;
    snug_token for_override, empty = pair_buffer(NULL);
    assert_int_equal(create(ROLES(IN(world.twin, 0), OUT(world.net, 0), IN(world.net, 1)), &for_override), SNUG_OK);
    world.arguments[2].token = 99;
    snug_extents wrong = EXTENTS(6);
    expect_no_request(0, (snug_argument){.token = 99}, SNUG_ERROR_ARGUMENT, "input 0 has a token that names no");
    expect_no_request(0, (snug_argument){.token = for_override, .shape = wrong}, SNUG_ERROR_ARGUMENT,
                      "input 0 is not among");
    expect_no_request(0, (snug_argument){.token = empty, .shape = wrong}, SNUG_ERROR_UNINITIALIZED, "input 0");
    expect_no_request(1, (snug_argument){.token = token_at(1), .shape = wrong}, SNUG_ERROR_ARGUMENT,
                      "input 1 has a shape");
    expect_no_request(1, (snug_argument){0}, SNUG_ERROR_ARGUMENT, "input 1 is external, but has no argument");
    expect_no_request(1, (snug_argument){.token = token_at(1), .memory = &world}, SNUG_ERROR_ARGUMENT, "both");
    expect_no_request(1, world.arguments[0], SNUG_ERROR_ARGUMENT, "output 0 has a token that names no");
}

static void a_refused_request_changes_nothing(void **state) {
    (void)state;
    run_on(world.net);
    snug_token for_input;
    assert_int_equal(create(ROLES(IN(world.net, 1)), &for_input), SNUG_OK);
    expect_no_request(3, world.arguments[1], SNUG_ERROR_ARGUMENT, "output 1 shares memory with input 1");
    expect_no_request(3, world.arguments[2], SNUG_ERROR_ARGUMENT, "output 1 shares memory with output 0");
    expect_no_request(3, (snug_argument){.token = for_input}, SNUG_ERROR_ARGUMENT, "output 1 is not among");
    expect_no_request(3, (snug_argument){.token = token_at(3), .shape = EXTENTS(0, 4)}, SNUG_ERROR_ARGUMENT,
                      "output 1 has a shape");
    assert_int_equal(snug_bind_request(world.net, &(snug_request){world.tracker, world.arguments, 3, NULL, 0}, NULL),
                     SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_invoke(world.net), SNUG_ERROR_ARGUMENT);
    assert_int_equal(last_value(token_at(2)), 62);
    assert_int_equal(last_value(token_at(3)), 30);
}

static void plain_memory_is_checked_and_used_in_place(void **state) {
    (void)state;
    int32_t room[3 * PAIR_COUNT] = {1, 1, 1, 1, 1, 3};
    world.arguments[1] = plain(room);
    expect_no_request(2, plain(room + PAIR_COUNT - 1), SNUG_ERROR_ARGUMENT, "shares memory with input 1");
    expect_no_request(2, plain((char *)(room + PAIR_COUNT) + 2), SNUG_ERROR_ARGUMENT, "output 0 is not aligned to 4");
    expect_no_request(0, (snug_argument){.memory = room, .bytes = 28}, SNUG_ERROR_ARGUMENT,
                      "needs 24 bytes but was given 28");
    expect_no_request(0, plain(world.blocks[0].data), SNUG_ERROR_ARGUMENT, "own arena");
    world.arguments[2] = plain(room + PAIR_COUNT);
    assert_int_equal(bind_to(world.net), SNUG_OK);
    assert_ptr_equal(snug_output(world.net, 0).data, room + PAIR_COUNT);
    assert_int_equal(snug_invoke(world.net), SNUG_OK);
    assert_null(snug_output(world.net, 0).data);
    assert_int_equal(room[2 * PAIR_COUNT - 1], 63);
    assert_int_equal(last_value(token_at(3)), 20);
}

static void inputs_may_share_and_others_may_be_omitted(void **state) {
    (void)state;
    snug_net *net;
    block model = kept(pair_model());
    assert_int_equal(snug_shared_load(world.shared, model.data, model.bytes, NULL, &(snug_externals){3, 0}, &net),
                     SNUG_OK);
    world.arguments[0] = world.arguments[1] = plain(counting);
    assert_int_equal(bind_to(net), SNUG_ERROR_ARGUMENT);
    assert_contains(world.error.message, "output 0 was not planned as external");
    assert_int_equal(snug_bind_request(net, &(snug_request){.inputs = world.arguments, .input_count = 2}, NULL),
                     SNUG_OK);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_int_equal(((int32_t *)snug_output(net, 0).data)[5], 120);

    world.arguments[0] = world.arguments[1] = (snug_argument){.token = 1};
    run_on(world.net);
    assert_int_equal(last_value(token_at(3)), 1);
}

static void a_run_that_fails_or_is_given_up_uninitializes(void **state) {
    (void)state;
    for (int ending = 0; ending < 5; ending++) {
        world.arguments[1] = plain(twos);
        run_on(world.net);
        if (!ending) world.arguments[1] = plain(zeros);
        assert_int_equal(bind_to(world.net), SNUG_OK);
        assert_int_equal(snug_invoke_rows(world.net, 1), SNUG_PAUSED);
        if (ending == 0) assert_int_equal(snug_invoke_rows(world.net, 100), SNUG_ERROR_DOMAIN);
        if (ending == 1) snug_cancel(world.net);
        if (ending == 2) assert_int_equal(snug_reset(world.net), SNUG_OK);
        if (ending == 3) snug_shared_evict(world.shared);
        if (ending == 3) assert_int_equal(snug_invoke_rows(world.net, 100), SNUG_ERROR_DISPLACED);
        if (ending == 4) assert_int_equal(snug_shared_unload(world.shared, world.net), SNUG_OK);
        assert_false(is_initialized(token_at(2)) || is_initialized(token_at(3)));
        assert_int_equal(snug_buffer_write(world.tracker, token_at(0), counting, PAIR_BYTES, NULL), SNUG_OK);
    }
}

static void a_running_request_keeps_its_buffers(void **state) {
    (void)state;
    assert_int_equal(bind_to(world.net), SNUG_OK);
    assert_int_equal(bind_to(world.net), SNUG_ERROR_BUSY);
    assert_int_equal(bind_to(world.twin), SNUG_ERROR_BUSY);
    assert_int_equal(snug_buffer_write(world.tracker, token_at(0), twos, PAIR_BYTES, NULL), SNUG_ERROR_BUSY);
    assert_int_equal(snug_invoke_rows(world.net, 1), SNUG_PAUSED);
    assert_int_equal(snug_buffer_free(world.tracker, token_at(0)), SNUG_OK);
    assert_int_equal(snug_buffer_free(world.tracker, token_at(0)), SNUG_ERROR_ARGUMENT);
    pair_buffer(zeros);
    assert_int_equal(world.release_count, 0);
    assert_int_equal(snug_invoke_rows(world.net, 100), SNUG_OK);
    assert_int_equal(world.release_count, 1);
    assert_int_equal(last_value(token_at(3)), 30);
}

static void state_feeds_back_from_net_to_net(void **state) {
    (void)state;
    for (int round = 1; round <= 5; round++) {
        run_on(round % 3 ? world.net : world.twin);
        snug_feed_back(&world.arguments[2], &world.arguments[0]);
        assert_int_equal(last_value(token_at(0)), 60 + 2 * round);
    }
}

static void a_role_does_not_pass_to_a_different_model(void **state) {
    (void)state;
    snug_net *old = identity(snug_test_float(SNUG_SHAPE(2), NULL));
    assert_int_equal(create(ROLES(OUT(old, 0)), &world.arguments[1].token), SNUG_OK);
    assert_int_equal(snug_shared_unload(world.shared, old), SNUG_OK);
    assert_ptr_equal(identity(snug_test_float(SNUG_SHAPE(6), NULL)), old);
    world.arguments[0] = plain(counting);
    assert_int_equal(
        snug_bind_request(old, &(snug_request){world.tracker, world.arguments, 1, world.arguments + 1, 1}, NULL),
        SNUG_ERROR_ARGUMENT);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(shapes_merge_where_both_are_known),
        TEST(a_descriptor_needs_valid_distinct_roles),
        TEST(roles_must_agree),
        TEST(a_scalar_takes_no_shape),
        TEST(creation_needs_a_size_memory_and_a_slot),
        TEST(a_failed_write_uninitializes),
        TEST(a_read_checks_its_size_before_the_contents),
        TEST(slots_are_reused_but_tokens_never),
        TEST(inputs_are_checked_first_and_in_order),
        TEST(a_refused_request_changes_nothing),
        TEST(plain_memory_is_checked_and_used_in_place),
        TEST(inputs_may_share_and_others_may_be_omitted),
        TEST(a_run_that_fails_or_is_given_up_uninitializes),
        TEST(a_running_request_keeps_its_buffers),
        TEST(state_feeds_back_from_net_to_net),
        TEST(a_role_does_not_pass_to_a_different_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

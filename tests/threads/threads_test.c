/* Eight threads, each with a net of its own, make a million calls on buffers that they all share. Every buffer's
 * elements are always equal, so a torn one shows, and its memory is from the heap, so a use after release does too. */
#include "shared.h"
#include "snug_pthread.h"
#include "support/random.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, CALLS = 1000000, TOKENS = 24, MAX_ELEMENTS = 1024 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static snug_tracker *tracker;
static snug_net *nets[THREADS];
static snug_role roles[2 * THREADS];
static size_t element_count;
/* Relaxed, so that nothing but the tracker's own lock orders the threads. */
static _Atomic snug_token tokens[TOKENS];
static _Thread_local long created, released, runs, reads;

typedef struct worker {
    pthread_t thread;
    size_t index;
    long unreleased, runs, reads;
} worker;

static void require(bool holds, const char *expectation) {
    if (holds) return;
    printf("expected that %s\n", expectation);
    exit(EXIT_FAILURE);
}

static void release_memory(void *user, void *memory) {
    (void)user;
    free(memory);
    released++;
}

static _Atomic snug_token *pick_place(uint64_t *seed) { return &tokens[random_bits(seed) % TOKENS]; }
static snug_token pick_token(uint64_t *seed) { return atomic_load_explicit(pick_place(seed), memory_order_relaxed); }

static void replace_buffer(uint64_t *seed) {
    size_t bytes = SNUG_BUFFER_BYTES(element_count * sizeof(float), 2 * THREADS) + 15;
    snug_buffer_descriptor descriptor = {.roles = roles, .role_count = 2 * THREADS};
    snug_token token;
    require(!snug_buffer_create(tracker, &descriptor, malloc(bytes), bytes, &token, NULL), "a buffer is made");
    created++;
    token = atomic_exchange_explicit(pick_place(seed), token, memory_order_relaxed);
    require(!token || !snug_buffer_free(tracker, token), "a live token is freed");
    require(snug_buffer_free(tracker, token) == SNUG_ERROR_ARGUMENT, "a stale token names nothing");
}

static void run_request(snug_net *net, uint64_t *seed) {
    snug_argument input = {.token = pick_token(seed)}, output = {.token = pick_token(seed)};
    if (snug_bind_request(net, &(snug_request){tracker, &input, 1, &output, 1}, NULL) != SNUG_OK) return;
    if (random_bits(seed) % 8) {
        require(!snug_invoke(net), "a bound request runs");
        runs++;
    }
    snug_cancel(net);
}

static void write_buffer(uint64_t *seed) {
    float values[MAX_ELEMENTS], value = random_real(seed, 1, 2);
    for (size_t i = 0; i < element_count; i++) values[i] = value;
    (void)snug_buffer_write(tracker, pick_token(seed), values, element_count * sizeof(float), NULL);
}

static void read_buffer(uint64_t *seed) {
    float values[MAX_ELEMENTS];
    if (snug_buffer_read(tracker, pick_token(seed), values, element_count * sizeof(float)) != SNUG_OK) return;
    require(values[0] == values[element_count - 1] && values[0] * values[0] >= 1, "a buffer is read whole");
    reads++;
}

static void *work(void *user) {
    worker *self = user;
    uint64_t seed = self->index;
    snug_buffer_info info;
    for (int i = 0; i < CALLS / THREADS; i++) {
        switch (random_bits(&seed) % 8) {
        case 0: replace_buffer(&seed); break;
        case 1: (void)snug_buffer_describe(tracker, pick_token(&seed), &info); break;
        case 2: (void)snug_buffer_update_shape(tracker, pick_token(&seed), (snug_extents){0}); break;
        case 3:
        case 4: write_buffer(&seed); break;
        case 5: read_buffer(&seed); break;
        default: run_request(nets[self->index], &seed);
        }
    }
    self->unreleased = created - released;
    self->runs = runs;
    self->reads = reads;
    return NULL;
}

int main(void) {
    static _Alignas(16) uint8_t arenas[THREADS][SHARED_ARENA_BYTES], slots[SNUG_TRACKER_BYTES(TOKENS + THREADS)];
    snug_tracker_hooks hooks = snug_pthread_hooks(&mutex);
    hooks.release = release_memory;
    require(!snug_tracker_create(slots, sizeof slots, &hooks, &tracker), "the tracker is made");
    for (size_t i = 0; i < THREADS; i++) {
        snug_shared *shared;
        require(!snug_shared_create(arenas[i], sizeof arenas[i], &shared) &&
                    !snug_shared_start(shared, &negate_program, NULL, &nets[i]),
                "a net starts");
        roles[2 * i] = (snug_role){.net = nets[i], .direction = SNUG_INPUT};
        roles[2 * i + 1] = (snug_role){.net = nets[i], .direction = SNUG_OUTPUT};
    }
    element_count = snug_input(nets[0], 0).bytes / sizeof(float);
    require(element_count <= MAX_ELEMENTS, "the model is small");

    worker workers[THREADS], total = {0};
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.index = i};
        require(!pthread_create(&workers[i].thread, NULL, work, &workers[i]), "a thread starts");
    }
    for (size_t i = 0; i < THREADS; i++) {
        require(!pthread_join(workers[i].thread, NULL), "a thread ends");
        total.unreleased += workers[i].unreleased;
        total.runs += workers[i].runs;
        total.reads += workers[i].reads;
    }
    for (size_t i = 0; i < TOKENS; i++) (void)snug_buffer_free(tracker, tokens[i]);
    require(total.unreleased == released, "every buffer is released once");
    require(total.runs > CALLS / 100 && total.reads > CALLS / 100, "many runs and reads succeed");
    printf("%d calls, with %ld runs and %ld reads\n", CALLS, total.runs, total.reads);
    return EXIT_SUCCESS;
}

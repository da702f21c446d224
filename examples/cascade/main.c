/* A cheap detector looks at every frame, and wakes a larger classifier only for a digit. The two share one arena, the
 * detector's features reach the classifier through a managed buffer, and a watchdog is fed between bounded steps. */
#include "board.h"
#include "cascade.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, FEATURE_BYTES = 8 * 8 * 8, DIGITS = 10 };
enum { DETECTOR_FEATURES = 0, DETECTOR_PRESENCE = 1 }; /* its outputs */
enum { ROWS_TO_A_STEP = 2, WATCHDOG_INSTRUCTIONS = 100000 };

static const char inks[] = " .:-=+*#%@";
static const char frames[][SIDE * SIDE + 1] = {
#include "frames.inc"
};

static _Alignas(16) uint8_t arena[CASCADE_ARENA_BYTES];
static _Alignas(16) uint8_t tracker_memory[SNUG_TRACKER_BYTES(1)];
static _Alignas(16) uint8_t feature_memory[SNUG_BUFFER_BYTES(FEATURE_BYTES, 2)];

static snug_net *detector, *classifier;
static snug_tracker *tracker;
static snug_argument features;
static snug_error error;
static unsigned long feedings, longest_wait;

static void require(snug_status status) {
    if (status == SNUG_OK) return;
    printf("failed: %s. %s\n", snug_status_text(status), error.message);
    exit(EXIT_FAILURE);
}

/* Stands in for a watchdog timer, on the emulator's count of instructions. */
static void feed_watchdog(void) {
    uint32_t waited = board_instructions();
    if (waited > WATCHDOG_INSTRUCTIONS) {
        printf("the watchdog fired after %lu instructions\n", (unsigned long)waited);
        exit(EXIT_FAILURE);
    }
    if (waited > longest_wait) longest_wait = waited;
    feedings++;
    board_start_counting();
}

static void run(snug_net *net, const snug_request *request) {
    require(snug_bind_request(net, request, &error));
    snug_status status;
    do {
        status = snug_invoke_rows(net, ROWS_TO_A_STEP);
        feed_watchdog();
    } while (status == SNUG_PAUSED);
    require(status);
}

static void set_up(void) {
    snug_shared *shared;
    snug_options options = {.error = &error};
    require(snug_shared_create(arena, sizeof arena, &shared));
    require(snug_shared_start(shared, &detector_program, &options, &detector));
    require(snug_shared_start(shared, &classifier_program, &options, &classifier));

    snug_role roles[] = {{.net = detector, .direction = SNUG_OUTPUT, .position = DETECTOR_FEATURES},
                         {.net = classifier, .direction = SNUG_INPUT, .position = 0}};
    require(snug_tracker_create(tracker_memory, sizeof tracker_memory, NULL, &tracker));
    require(snug_buffer_create(tracker, &(snug_buffer_descriptor){.roles = roles, .role_count = 2}, feature_memory,
                               sizeof feature_memory, &features.token, &error));
}

static bool holds_a_digit(const char *frame) {
    require(snug_claim(detector));
    /* The image's 256 levels run from paper to ink. */
    int8_t *pixels = snug_input(detector, 0).data;
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = (int8_t)((strchr(inks, frame[i]) - inks) * 255 / (int)(sizeof inks - 2) - 128);
    run(detector, &(snug_request){.tracker = tracker, .outputs = &features, .output_count = 1});
    snug_tensor output = snug_output(detector, DETECTOR_PRESENCE);
    float presence;
    require(snug_dequantize(&output, &presence, 1));
    return presence > 0.5f;
}

static int classify(void) {
    run(classifier, &(snug_request){.tracker = tracker, .inputs = &features, .input_count = 1});
    const int8_t *scores = snug_output(classifier, 0).data;
    int best = 0;
    for (int digit = 1; digit < DIGITS; digit++)
        if (scores[digit] > scores[best]) best = digit;
    return best;
}

int main(void) {
    set_up();
    board_start_counting();
    for (unsigned i = 0; i < sizeof frames / sizeof *frames; i++) {
        if (holds_a_digit(frames[i]))
            printf("frame %u: digit %d\n", i, classify());
        else
            printf("frame %u: nothing\n", i);
    }
    printf("one arena of %u bytes; the watchdog was fed %lu times, at most %lu instructions apart\n",
           (unsigned)sizeof arena, feedings, longest_wait);
    return EXIT_SUCCESS;
}

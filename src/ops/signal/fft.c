/* SignalRfft and SignalIrfft, along the last axis. */
#include "ops/signal/fft.h"

#include "builder/flex_options.h"
#include "builder/move.h"
#include "kernels/elementary.h"
#include "kernels/elements.h"

#include <math.h>
#include <snug/operators.h>

static void put_twiddle(snug_type type, void *table, uint32_t index, double value) {
    if (type == SNUG_FLOAT32)
        ((float *)table)[index] = (float)value;
    else
        snug_put_stored(type, table, index, (int32_t)floor(0.5 + snug_stored_max(type) * value));
}

snug_ref snug_make_twiddles(snug_node *node, snug_type type, const snug_fft_params *params) {
    uint32_t points = params->length / 2, count = params->quarter_wave ? points / 2 + 1 : points + points / 2;
    snug_ref ref = SNUG_ABSENT;
    void *table = snug_new_table(node, (uint64_t)count * snug_type_bytes(type) * (params->quarter_wave ? 1 : 2), &ref);
    for (uint32_t k = 0; table && k < count; k++) {
        if (params->quarter_wave) {
            put_twiddle(type, table, k, snug_cosine(SNUG_FFT_PI * k / points));
            continue;
        }
        double angle =
            k < points ? 2 * SNUG_FFT_PI * k / points : SNUG_FFT_PI * ((double)(k - points + 1) / points + 0.5);
        put_twiddle(type, table, 2 * k, snug_cosine(angle));
        put_twiddle(type, table, 2 * k + 1, params->inverse ? snug_sine(angle) : -snug_sine(angle));
    }
    return ref;
}

bool snug_is_quick_fft_length(uint32_t length) {
    if (length < SNUG_FFT_MIN_LENGTH || length % 2) return false;
    for (uint32_t factor = 2; factor <= 5; factor++)
        while (length % factor == 0) length /= factor;
    return length == 1;
}

static snug_status read_fft_length(snug_node *node, uint32_t *length) {
    *length = (uint32_t)snug_flex_option_int(node, "fft_length", SNUG_FFT_MIN_LENGTH, SNUG_FFT_MAX_LENGTH);
    SNUG_SUPPORT(node, snug_is_quick_fft_length(*length),
                 "its length is %u; expected an even one with no prime factor above 5", (unsigned)*length);
    return snug_node_status(node);
}

static snug_status prepare_fft(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), output;
    snug_type type = input.tensor.type;
    if (type != SNUG_FLOAT32 && type != SNUG_INT16 && type != SNUG_INT32) return snug_refuse_type(node, &input);
    snug_shape shape = input.tensor.shape;
    SNUG_REQUIRE(node, shape.rank > 0, "its input is a scalar");
    uint32_t length, given = (uint32_t)shape.dims[shape.rank - 1];
    SNUG_TRY(read_fft_length(node, &length));
    bool inverse = node->op->variant;
    SNUG_REQUIRE(node, inverse ? given == length + 2 : given > 0 && given <= length,
                 "its frames have %u values; expected %s%u", (unsigned)given, inverse ? "" : "1 to ",
                 (unsigned)(inverse ? length + 2 : length));
    shape.dims[shape.rank - 1] = (int32_t)(inverse ? length : length + 2);
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &output));

    /* A cosine of one half is a tie, which the last bit of the angle decides, so thirds of a turn lose the symmetry. */
    snug_fft_params params = {length, inverse ? length : given, inverse, length % 4 == 0 && length % 3 != 0};
    snug_ref twiddles = snug_make_twiddles(node, type, &params);
    snug_begin_step(node,
                    type == SNUG_INT16   ? SNUG_KERNEL(snug_real_fft_s16)
                    : type == SNUG_INT32 ? SNUG_KERNEL(snug_real_fft_s32)
                                         : SNUG_KERNEL(snug_real_fft_f32),
                    input.tensor.count / given);
    snug_write_rows(node, &output);
    snug_read_rows(node, &input);
    snug_use(node, twiddles);
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_signal_rfft = {SNUG_BY_NAME("SignalRfft", prepare_fft, 1, 1)};
const snug_operator snug_op_signal_irfft = {SNUG_BY_NAME("SignalIrfft", prepare_fft, 1, 1), .variant = true};

/* The Signal operators that turn a frame into bands, but for the Fourier transform. */
#include "kernels/portable/spectrum.h"
#include "builder/flex_options.h"
#include "builder/move.h"
#include "kernels/fixed.h"
#include "ops/recurrent/recurrent.h"

#include <snug/operators.h>

/* These two fail the load if the tensor is not of this type and shape. */

static snug_arg spectrum_vector(snug_node *node, uint32_t position, snug_type type) {
    snug_arg input = snug_node_input(node, position);
    snug_require_type(node, &input, type);
    snug_require_rank(node, &input, 1);
    return input;
}

static snug_arg spectrum_output(snug_node *node, uint32_t position, snug_type type, uint32_t count) {
    snug_arg output = snug_node_output(node, position);
    snug_require_type(node, &output, type);
    snug_resolve_shape(node, &output, &(snug_shape){1, {(int32_t)count}});
    return output;
}

static void begin_spectrum_step(snug_node *node, snug_kernel_id kernel, uint32_t rows, const snug_arg *output,
                                const snug_arg *input) {
    snug_begin_step(node, kernel, rows);
    snug_write_rows(node, output);
    snug_read_rows(node, input);
}

static snug_status prepare_signal_window(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), weights = spectrum_vector(node, 1, SNUG_INT16), output;
    SNUG_TRY(snug_require_type(node, &input, SNUG_INT16));
    SNUG_TRY(snug_moved_output(node, 0, &input, &input.tensor.shape, &output));
    snug_spectrum_params params = {weights.tensor.count, (uint32_t)snug_flex_option_int(node, "shift", 0, 31)};
    SNUG_REQUIRE(node, params.count && input.tensor.count % params.count == 0,
                 "%u samples do not divide into windows of %u", (unsigned)input.tensor.count, (unsigned)params.count);
    begin_spectrum_step(node, SNUG_KERNEL(snug_taper_frames), input.tensor.count / params.count, &output, &input);
    snug_read(node, &weights);
    return snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE);
}

/* Two steps, so that the second can work in place. */
static snug_status prepare_auto_scale(snug_node *node) {
    snug_arg input = spectrum_vector(node, 0, SNUG_INT16), bits = snug_node_output(node, 1);
    snug_arg output = spectrum_output(node, 0, SNUG_INT16, input.tensor.count);
    SNUG_TRY(snug_require_scalar(node, &bits, SNUG_INT32));
    snug_spectrum_params params = {.count = input.tensor.count};
    snug_arg headroom = snug_new_temporary(node, SNUG_INT32, &bits.tensor.shape);
    begin_spectrum_step(node, SNUG_KERNEL(snug_find_headroom), 1, &headroom, &input);
    SNUG_TRY(snug_end_step(node, &params, sizeof params, 0));
    begin_spectrum_step(node, SNUG_KERNEL(snug_fill_headroom), 1, &output, &input);
    snug_read(node, &headroom);
    SNUG_TRY(snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE));
    return snug_forward(node, &headroom, &bits);
}

/* As in TFLM, an output may declare any length that holds the channels which are written. */
static uint32_t declared_channels(snug_node *node, uint32_t otherwise) {
    snug_arg output = snug_node_output(node, 0);
    return snug_shape_is_open(&output.tensor) ? otherwise : output.tensor.count;
}

static snug_status prepare_energy(snug_node *node) {
    snug_arg input = spectrum_vector(node, 0, SNUG_INT16);
    snug_energy_params params = {.count = declared_channels(node, input.tensor.count / 2)};
    snug_arg output = spectrum_output(node, 0, SNUG_UINT32, params.count);
    int32_t bins = snug_min((int32_t)params.count, (int32_t)input.tensor.count / 2);
    params.first = (uint32_t)snug_flex_option_int(node, "start_index", 0, bins);
    params.end = (uint32_t)snug_flex_option_int(node, "end_index", 0, bins);
    begin_spectrum_step(node, SNUG_KERNEL(snug_bin_energies), 1, &output, &input);
    return snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE);
}

/* The filter bank's inputs are its kernel's operands without the output. */
static snug_arg bank_table(snug_node *node, uint32_t operand) { return spectrum_vector(node, operand - 1, SNUG_INT16); }

static snug_status read_slope_table(snug_node *node, uint32_t operand, uint32_t slopes, const int16_t **values) {
    snug_arg table = bank_table(node, operand);
    SNUG_TRY(snug_node_status(node));
    *values = table.tensor.data;
    SNUG_REQUIRE(node, table.tensor.count >= slopes, "tensor %d has %u elements; expected %u", (int)table.index,
                 (unsigned)table.tensor.count, (unsigned)slopes);
    for (uint32_t i = 0; *values && i < slopes; i++)
        SNUG_REQUIRE(node, (*values)[i] >= 0, "tensor %d holds %d; expected nothing negative", (int)table.index,
                     (*values)[i]);
    return SNUG_OK;
}

/* Stores whether the layout is constant. Otherwise its values are left for the kernel to check. */
static snug_status check_slopes(snug_node *node, uint32_t slopes, int32_t weights, bool *constant) {
    const int16_t *first_bins, *first_weights, *widths;
    SNUG_TRY(read_slope_table(node, SNUG_BANK_FIRST_BINS, slopes, &first_bins));
    SNUG_TRY(read_slope_table(node, SNUG_BANK_FIRST_WEIGHTS, slopes, &first_weights));
    SNUG_TRY(read_slope_table(node, SNUG_BANK_WIDTHS, slopes, &widths));
    *constant = first_bins && first_weights && widths;
    for (uint32_t i = 0; *constant && i < slopes; i++)
        SNUG_REQUIRE(node, !widths[i] || first_weights[i] + widths[i] <= weights,
                     "channel %u needs %d weights, but there are %d", (unsigned)i, first_weights[i] + widths[i],
                     (int)weights);
    return snug_node_status(node);
}

static snug_status prepare_filter_bank(snug_node *node) {
    snug_arg input = spectrum_vector(node, 0, SNUG_UINT32);
    snug_filter_bank_params params = {(uint32_t)snug_flex_option_int(node, "num_channels", 0, INT16_MAX),
                                      input.tensor.count,
                                      snug_min((int32_t)bank_table(node, SNUG_BANK_FALLING_WEIGHTS).tensor.count,
                                               (int32_t)bank_table(node, SNUG_BANK_RISING_WEIGHTS).tensor.count)};
    snug_arg output = spectrum_output(node, 0, SNUG_UINT64, params.bands);
    bool constant = false;
    SNUG_TRY(check_slopes(node, params.bands + 1, params.weights, &constant));
    snug_begin_step(node, constant ? SNUG_KERNEL(snug_sum_bands) : SNUG_KERNEL(snug_check_and_sum_bands), 1);
    snug_write(node, &output);
    snug_read_inputs(node, 0, SNUG_BANK_WIDTHS);
    return snug_end_step(node, &params, constant ? offsetof(snug_filter_bank_params, weights) : sizeof params, 0);
}

static snug_status prepare_band_roots(snug_node *node) {
    snug_arg input = spectrum_vector(node, 0, SNUG_UINT64), bits = snug_node_input(node, 1);
    snug_arg output = spectrum_output(node, 0, SNUG_UINT32, input.tensor.count);
    SNUG_TRY(snug_require_scalar(node, &bits, SNUG_INT32));
    snug_spectrum_params params = {.count = input.tensor.count};
    begin_spectrum_step(node, SNUG_KERNEL(snug_band_roots), 1, &output, &input);
    snug_read(node, &bits);
    return snug_end_step(node, &params, sizeof params, 0);
}

static uint32_t share_option(snug_node *node, const char *name) {
    return (uint32_t)snug_flex_option_int(node, name, 0, INT32_MAX);
}

static snug_status prepare_spectral_subtraction(snug_node *node) {
    snug_arg input = spectrum_vector(node, 0, SNUG_UINT32);
    snug_denoise_params params = {
        .count = (uint32_t)snug_flex_option_int(node, "num_channels", 0, (int32_t)input.tensor.count)};
    snug_arg output = spectrum_output(node, 0, SNUG_UINT32, params.count);
    snug_arg noise = spectrum_output(node, 1, SNUG_UINT32, params.count);
    params.signal_share[0] = share_option(node, "smoothing");
    params.signal_share[1] = share_option(node, "alternate_smoothing");
    params.noise_share[0] = share_option(node, "one_minus_smoothing");
    params.noise_share[1] = share_option(node, "alternate_one_minus_smoothing");
    params.least_share = share_option(node, "min_signal_remaining");
    params.noise_bits = (uint8_t)snug_flex_option_int(node, "smoothing_bits", 0, 31);
    params.share_bits = (uint8_t)snug_flex_option_int(node, "spectral_subtraction_bits", 0, 63);
    params.caps_noise = (uint16_t)snug_flex_option_int(node, "clamping", 0, 1);
    snug_ref estimate = snug_new_state(node, output.tensor.bytes, 0);
    snug_begin_step(node, SNUG_KERNEL(snug_subtract_noise), 1);
    snug_write(node, &output);
    snug_write(node, &noise);
    snug_read(node, &input);
    snug_use(node, estimate);
    return snug_end_step(node, &params, sizeof params, 0);
}

static snug_status prepare_pcan(snug_node *node) {
    snug_arg input = spectrum_vector(node, 0, SNUG_UINT32), noise = spectrum_vector(node, 1, SNUG_UINT32);
    snug_arg curve = spectrum_vector(node, 2, SNUG_INT16);
    snug_arg output = spectrum_output(node, 0, SNUG_UINT32, input.tensor.count);
    snug_spectrum_params params = {input.tensor.count, (uint32_t)snug_flex_option_int(node, "snr_shift", 0, 63)};
    SNUG_REQUIRE(node, noise.tensor.count == params.count, "its noise estimate has %u channels; expected %u",
                 (unsigned)noise.tensor.count, (unsigned)params.count);
    SNUG_REQUIRE(node, curve.tensor.count >= SNUG_GAIN_CURVE_ENTRIES, "its gain table has %u entries; expected %d",
                 (unsigned)curve.tensor.count, SNUG_GAIN_CURVE_ENTRIES);
    begin_spectrum_step(node, SNUG_KERNEL(snug_normalize_bands), 1, &output, &input);
    snug_read_rows(node, &noise);
    snug_read(node, &curve);
    return snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE);
}

static snug_status prepare_band_log(snug_node *node) {
    snug_arg input = spectrum_vector(node, 0, SNUG_UINT32);
    snug_arg output = spectrum_output(node, 0, SNUG_INT16, input.tensor.count);
    snug_band_log_params params = {.count = input.tensor.count};
    params.input_shift = (uint32_t)snug_flex_option_int(node, "input_correction_bits", 0, 31);
    params.output_scale = (uint32_t)snug_flex_option_int(node, "output_scale", 0, INT32_MAX);
    begin_spectrum_step(node, SNUG_KERNEL(snug_band_logarithms), 1, &output, &input);
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_signal_window = {SNUG_BY_NAME("SignalWindow", prepare_signal_window, 2, 1)};
const snug_operator snug_op_signal_fft_auto_scale = {SNUG_BY_NAME("SignalFftAutoScale", prepare_auto_scale, 1, 2)};
const snug_operator snug_op_signal_energy = {SNUG_BY_NAME("SignalEnergy", prepare_energy, 1, 1)};
const snug_operator snug_op_signal_filter_bank = {SNUG_BY_NAME("SignalFilterBank", prepare_filter_bank, 6, 1)};
const snug_operator snug_op_signal_filter_bank_square_root = {
    SNUG_BY_NAME("SignalFilterBankSquareRoot", prepare_band_roots, 2, 1)};
const snug_operator snug_op_signal_filter_bank_spectral_subtraction = {
    SNUG_BY_NAME("SignalFilterBankSpectralSubtraction", prepare_spectral_subtraction, 1, 2), .stateful = true};
const snug_operator snug_op_signal_pcan = {SNUG_BY_NAME("SignalPCAN", prepare_pcan, 3, 1)};
const snug_operator snug_op_signal_filter_bank_log = {SNUG_BY_NAME("SignalFilterBankLog", prepare_band_log, 1, 1)};

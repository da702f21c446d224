#include "running/features.h"

#include "emit/emit.h"
#include "formats/array.h"
#include "planning/describe.h"
#include <math.h>
#include <string.h>

enum { LEAST_SPECTRUM = 64, MOST_LOUDNESS = 4, MOST_IMBALANCE = 4 };

static const char *sign_in_name(const snug_tensor *tensor) {
    static const char *const words[] = {"MFCC", "SPECTR", "LOGMEL", "LOG_MEL", "FBANK", "FINGERPRINT"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(in_capitals(tensor->name), words[i])) return "its name says so";
    return NULL;
}

/* Sound swings about equally to both sides of 0, and not far beyond 1. */
static const char *sign_in_range(const snug_tensor *tensor) {
    if (!is_quantized(tensor) || tensor->channel_scales) return NULL;
    double span = ldexp(1, 8 * (int)snug_type_bytes(tensor->type)), least = tensor->type == SNUG_UINT8 ? 0 : -span / 2;
    double low = tensor->scale * (least - tensor->zero_point), high = low + tensor->scale * (span - 1);
    if (fmax(-low, high) <= fmin(MOST_LOUDNESS, MOST_IMBALANCE * fmin(-low, high))) return NULL;
    return format_text("it is quantized for values from %.4g to %.4g, not -1 to 1", low, high);
}

static const char *sign_in_length(const snug_tensor *tensor) {
    size_t half = snug_element_count(tensor) - 1;
    return half >= LEAST_SPECTRUM && !(half & (half - 1)) ? "it has the length of a spectrum" : NULL;
}

static bool keeps_values(uint32_t code) {
    return code == SNUG_CODE_RESHAPE || code == SNUG_CODE_EXPAND_DIMS || code == SNUG_CODE_QUANTIZE ||
           code == SNUG_CODE_DEQUANTIZE;
}

/* Follows the input through the operators that only change its form, to what the first layer sees. */
static const char *sign_in_graph(const surveyed_model *surveyed, snug_tensor seen) {
    int32_t axes = squeezed(seen.dims, seen.rank).rank;
    for (uint32_t i = 0; i < surveyed->graph.operators.count; i++) {
        snug_model_operator op;
        snug_read_operator(surveyed->model, &surveyed->graph, i, &op);
        if (!op.inputs.count || !op.outputs.count || snug_int_at(op.inputs, 0) != seen.index) continue;
        bool is_layer = count_macs(surveyed->model, &surveyed->graph, &op) != 0;
        if (is_layer && squeezed(seen.dims, seen.rank).rank > axes)
            return format_text("its first layer takes it as %s", shape_text(seen.dims, seen.rank));
        if (op.code == SNUG_CODE_FULLY_CONNECTED && snug_element_count(&seen) >= LEAST_SPECTRUM)
            return "its first layer is dense, where a model of samples would convolve them";
        if (!keeps_values(op.code)) return is_layer ? sign_in_range(&seen) : NULL;
        seen = declared_tensor(surveyed, (uint32_t)snug_int_at(op.outputs, 0));
    }
    return NULL;
}

const char *sign_of_features(const surveyed_model *surveyed, uint32_t index) {
    snug_tensor tensor = declared_tensor(surveyed, index);
    const char *sign = sign_in_range(&tensor);
    if (!sign) sign = sign_in_name(&tensor);
    if (!sign) sign = sign_in_length(&tensor);
    return sign ? sign : sign_in_graph(surveyed, tensor);
}

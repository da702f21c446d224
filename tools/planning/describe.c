#include "planning/describe.h"

const char *shape_text(const int32_t *dims, int32_t rank) {
    buffer text = {0};
    for (int32_t axis = 0; axis < rank; axis++) append_text(&text, "%s%d", axis ? ", " : "", dims[axis]);
    return format_text("[%s]", text_of(&text));
}

const char *tensor_text(const snug_tensor *tensor) {
    return format_text("'%s' %s %s", printable(tensor->name), snug_type_name(tensor->type),
                       shape_text(tensor->dims, tensor->rank));
}

const char *placed_tensor_text(const snug_tensor *tensor, uint32_t position, uint32_t input_count) {
    buffer text = {0};
    bool is_input = position < input_count;
    append_text(&text, "%s %u: ", is_input ? "Input" : "Output", is_input ? position : position - input_count);
    append_text(&text, "%s, %s byte%s", tensor_text(tensor), with_commas(tensor->bytes), plural(tensor->bytes));
    if (tensor->channel_scales)
        append_text(&text, ", a scale for each index of axis %d", tensor->channel_axis);
    else if (tensor->scale != 0)
        append_text(&text, ", scale %.9g, zero point %d", tensor->scale, tensor->zero_point);
    return text.data;
}

json_t *tensor_json(const snug_tensor *tensor) {
    json_t *shape = json_array();
    for (int32_t axis = 0; axis < tensor->rank; axis++) json_array_append_new(shape, json_integer(tensor->dims[axis]));
    json_t *object = json_pack("{so si ss so so so si}", "name", json_text(tensor->name), "index", tensor->index,
                               "type", snug_type_name(tensor->type), "shape", shape, "bytes", json_count(tensor->bytes),
                               "scale", json_finite(tensor->scale), "zero_point", tensor->zero_point);
    if (tensor->channel_scales) {
        json_t *scales = json_array();
        for (int32_t channel = 0; channel < tensor->dims[tensor->channel_axis]; channel++)
            json_array_append_new(scales, json_finite(tensor->channel_scales[channel]));
        json_object_set_new(object, "channel_scales", scales);
        json_object_set_new(object, "channel_axis", json_integer(tensor->channel_axis));
    }
    return object;
}

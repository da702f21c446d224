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

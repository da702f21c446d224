/* The caller's view of a net's tensors. */
#include "runtime/net.h"
#include <string.h>

snug_tensor snug_describe_tensor(const snug_net *net, const snug_tensor_record *record) {
    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(net, bases);
    return (snug_tensor){.data = net->tenant ? net->tenant->locate(net, record) : snug_locate(bases, record->data),
                         .bytes = record->bytes,
                         .type = (snug_type)record->type,
                         .rank = record->rank_and_axis & 0xf,
                         .dims = snug_locate(bases, record->dims),
                         .scale = record->scale,
                         .zero_point = record->zero_point,
                         .name = record->name == SNUG_ABSENT ? "" : snug_locate(bases, record->name),
                         .index = record->index,
                         .channel_scales = snug_locate(bases, record->channel_scales),
                         .channel_axis = record->rank_and_axis >> 4};
}

size_t snug_input_count(const snug_net *net) { return net ? net->program->layout->input_count : 0; }
size_t snug_output_count(const snug_net *net) { return net ? net->program->layout->output_count : 0; }
size_t snug_tensor_count(const snug_net *net) { return net ? net->program->layout->tensor_count : 0; }

snug_tensor snug_tensor_at(const snug_net *net, size_t position) {
    if (position >= snug_tensor_count(net)) return (snug_tensor){0};
    const snug_tensor_record *records = snug_table_data(net->program, net->program->layout->tensors_at);
    return snug_describe_tensor(net, &records[position]);
}

snug_tensor snug_input(const snug_net *net, size_t position) {
    return snug_tensor_at(net, position < snug_input_count(net) ? position : SIZE_MAX);
}

snug_tensor snug_output(const snug_net *net, size_t position) {
    return snug_tensor_at(net, position < snug_output_count(net) ? snug_input_count(net) + position : SIZE_MAX);
}

snug_tensor snug_tensor_named(const snug_net *net, const char *name) {
    for (size_t i = 0; name && i < snug_tensor_count(net); i++) {
        snug_tensor tensor = snug_tensor_at(net, i);
        if (tensor.name && !strcmp(tensor.name, name)) return tensor;
    }
    return (snug_tensor){0};
}

/* snug_options.stream_output: output 0 leaves row by row. */
#include "load/output_stream.h"

#include "builder/bindings.h"
#include "load/stages.h"
#include "runtime/output_rows.h"

/* True if the caller may also read a tensor's memory in another way. */
static bool is_kept_otherwise(const snug_builder *builder, const snug_layout *layout, snug_ref ref) {
    const snug_tensor_record *records = snug_tail_record(builder, layout->tensors_at);
    bool keeps_inputs = builder->options->keep_inputs || builder->options->keep_tensors;
    for (uint32_t i = keeps_inputs ? 0 : layout->input_count; i < layout->tensor_count; i++)
        if (records[i].data == ref) return true;
    return false;
}

static snug_status drain_output_rows(snug_node *main, const snug_layout *layout) {
    snug_builder *builder = main->builder;
    if (!layout->output_count)
        return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "the model has no output to stream");
    snug_tensor_record *record = snug_tail_record(builder, layout->tensors_at);
    record += layout->input_count;
    record->data = SNUG_ABSENT;

    /* The caller counts rows by the output's shape, whichever rows it is made in. */
    snug_arg output;
    snug_describe_arg(main, 0, record->index, &output);
    uint32_t shaped_rows = output.rows;
    snug_fetch_arg(main, 0, record->index, &output);
    uint32_t rows = snug_common_rows(shaped_rows, output.rows);
    snug_value *value = snug_value_of(builder, output.ref);
    if (value && !is_kept_otherwise(builder, layout, output.ref)) value->flags &= (uint8_t)~SNUG_VALUE_KEPT;

    /* It declares no effects, which would make it wait for the last row of a streamed input. */
    snug_output_rows_params params = {output.tensor.bytes / rows, shaped_rows / rows};
    snug_begin_step(main, SNUG_KERNEL(snug_hand_over_rows), rows);
    snug_read_rows(main, &output);
    return snug_end_step(main, &params, sizeof params, 0);
}

const snug_output_stream snug_output_rows = {drain_output_rows};

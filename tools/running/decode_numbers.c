/* Arrays and tables as frames. Whatever could be read in two ways is refused, until a flag says which is meant. */
#include "formats/index_columns.h"
#include "formats/npy.h"
#include "planning/describe.h"
#include "running/decoding.h"
#include <math.h>
#include <string.h>

static bool check_count(const decoding *job, const array *values) {
    return (job->count ? values->count && values->count % job->count == 0 : !values->count) ||
           REFUSE("expected %zu value%s for each frame of %s, but got %zu%s", job->count, plural(job->count),
                  tensor_text(job->tensor), values->count,
                  values->rank > 1 && values->dims[0] > 1
                      ? format_text(" as %s", shape_text(values->dims, values->rank))
                      : "");
}

static bool refuse_shape(const decoding *job, const array *values, const char *advice) {
    return REFUSE("expected the shape of %s, but got %s%s", tensor_text(job->tensor),
                  shape_text(values->dims, values->rank), advice);
}

/* True if these axes are the tensor's, or are one axis of all its values. */
static bool is_one_frame(const decoding *job, const int32_t *dims, int32_t rank) {
    array axes = squeezed(dims, rank), wanted = squeezed(job->shape.dims, job->shape.rank);
    return axes.count == job->count && (axes.rank <= 1 || has_same_shape(&axes, &wanted));
}

/* For values that fill their frames in order, but with no axis to say where one ends. */
static bool check_frames_stated(const decoding *job, const array *values) {
    size_t frames = values->count / job->count;
    return job->options->frame_count == frames ||
           refuse_shape(
               job, values,
               format_text("; if that is %zu frame%s in order, say --frames %zu", frames, plural(frames), frames));
}

static bool check_array_shape(const decoding *job, const array *values) {
    if (!check_count(job, values)) return false;
    if (!job->count || values->rank <= 1 || is_one_frame(job, values->dims, values->rank) ||
        is_one_frame(job, values->dims + 1, values->rank - 1))
        return true;
    array axes = squeezed(values->dims, values->rank), wanted = squeezed(job->shape.dims, job->shape.rank);
    wanted.dims[0] = axes.dims[0];
    bool in_order = axes.rank <= 1 ||
                    (job->shape.rank <= 1 ? axes.dims[0] % (int64_t)job->count != 0 : has_same_shape(&axes, &wanted));
    return in_order ? check_frames_stated(job, values) : refuse_shape(job, values, "");
}

static bool all_whole(const array *values) {
    for (size_t i = 0; i < values->count; i++)
        if (array_value(values, i) != floorl(array_value(values, i))) return false;
    return true;
}

static bool take_numbers(const decoding *job, const array *values) {
    number_meaning meaning = job->options->numbers;
    if (meaning == NUMBERS_STORED || (meaning == NUMBERS_UNSTATED && values->type == job->tensor->type))
        return store_values(values, job->tensor, &job->frames->bytes);
    size_t clipped = 0;
    if (!take_real(job, values, &clipped)) return false;
    return !clipped || meaning == NUMBERS_REAL || !all_whole(values) ||
           REFUSE("%zu of its whole numbers %s beyond the real range of %s; say --numbers stored if they are already "
                  "quantized, or --numbers real to clip them",
                  clipped, clipped == 1 ? "is" : "are", tensor_text(job->tensor));
}

bool decode_npy(const decoding *job) {
    array values;
    return parse_npy(job->contents->data, job->contents->size, &values) && check_array_shape(job, &values) &&
           take_numbers(job, &values);
}

static bool has_commas(const decoding *job) { return strchr(text_of(job->contents), ','); }

/* Two columns are often one: beside an index, or cut in two at a decimal comma. */
static bool may_be_one_column(const sheet *parsed, const array *values) {
    if (values->dims[1] != 2 || parsed->column_count != 2 || parsed->names.count) return false;
    bool rises = true;
    for (size_t i = 2; i < values->count; i += 2) rises = rises && array_value(values, i) > array_value(values, i - 2);
    return rises || all_whole(values);
}

/* A flattened tensor has forgotten its shape, so it takes a table row after row. */
static bool check_flattened_table(const decoding *job, const sheet *parsed, const array *values) {
    size_t rows = (size_t)values->dims[0], columns = (size_t)values->dims[1];
    if (job->count % columns || rows == job->count) return refuse_shape(job, values, "");
    bool is_plain = (values->count == job->count || parsed->names.count) && !may_be_one_column(parsed, values);
    return is_plain || check_frames_stated(job, values);
}

static bool check_table_shape(const decoding *job, const sheet *parsed, const array *values) {
    if (!check_count(job, values)) return false;
    if (values->rank == 1) return true;
    size_t rows = (size_t)values->dims[0], columns = (size_t)values->dims[1];
    if (columns == 1 || columns == job->count) return true;
    if (rows == 1)
        return columns > 2 || !has_commas(job) || !all_whole(values) || check_frames_stated(job, values); /* 0,5 */
    if (columns > job->count)
        return REFUSE("expected at most %zu number%s on each line for %s, but got %zu", job->count, plural(job->count),
                      tensor_text(job->tensor), columns);
    if (job->shape.rank == 1) return check_flattened_table(job, parsed, values);
    for (int32_t axis = 1; axis < job->shape.rank; axis++)
        if (snug_shape_span(&job->shape, axis, job->shape.rank) == columns) return true;
    return refuse_shape(job, values, "");
}

/* Adds to the latest failure what usually gives a table a shape that nobody meant. */
static bool refuse_with_likely_causes(const decoding *job, const sheet *parsed, const array *values) {
    if (values->rank == 1 || values->dims[1] == 1) return false;
    size_t rows = (size_t)values->dims[0], columns = (size_t)values->dims[1];
    buffer causes = {0};
    if (columns == parsed->column_count && rows * (columns - 1) % job->count == 0)
        append_text(&causes, "; if its first column is an index or a time, say --skip-columns 1");
    if (columns % 2 == 0 && all_whole(values) && has_commas(job))
        append_text(&causes, "; if it has decimal commas, write points");
    if (rows > 1 &&
        (rows == job->count || (job->shape.rank > 1 && rows == (size_t)job->shape.dims[job->shape.rank - 1])))
        append_text(&causes, "; if it is transposed, swap its rows and columns");
    return REFUSE("%s%s", failure_message(), text_of(&causes));
}

static bool read_table(const decoding *job, const sheet *parsed, const bool *skipped, array *values) {
    if (!read_numbers(parsed, skipped, values)) return false;
    return check_table_shape(job, parsed, values) || (job->count && refuse_with_likely_causes(job, parsed, values));
}

static const char *column_text(const sheet *parsed, size_t column) {
    const char *name = parsed->names.count ? parsed->names.words[column] : "";
    return format_text("column %zu%s", column + 1, *name ? format_text(" '%s'", printable(name)) : "");
}

static bool read_data_columns(const decoding *job, const sheet *parsed, array *values) {
    const input_options *options = job->options;
    bool *skipped = allocate(parsed->column_count, sizeof *skipped), in_doubt = false;
    size_t skipped_count = 0;
    buffer names = {0};
    for (size_t i = 0; i < parsed->column_count; i++) {
        skipped[i] = options->skips_columns ? i < options->skipped_columns : is_index_column(parsed, i);
        if (!skipped[i]) continue;
        append_text(&names, "%s%s", skipped_count++ ? " and " : "", column_text(parsed, i));
        in_doubt = in_doubt || !(options->skips_columns || is_unnamed_column(parsed, i));
    }
    if (!options->skips_columns && starts_with_index_row(parsed))
        return REFUSE("line %zu looks like an index or a heading; delete it, or say --skip-columns 0 if it is data",
                      parsed->rows->line);
    if (!skipped_count) return read_table(job, parsed, NULL, values);
    if (in_doubt && read_table(job, parsed, NULL, values))
        return REFUSE("%s looks like an index or a time; delete it, or say how many columns come before the data, as "
                      "in --skip-columns 0",
                      names.data);
    if (skipped_count == parsed->column_count) return REFUSE("no data is left without %s", names.data);
    add_note(job, "skipped %s%s", names.data, options->skips_columns ? "" : " as an index or a time");
    return read_table(job, parsed, skipped, values) || REFUSE_IN(format_text("without %s", names.data));
}

static bool read_text_values(const decoding *job, const sheet *parsed, array *values) {
    if (parsed->is_nested && job->options->skipped_columns)
        return REFUSE("--skip-columns is for tables, but this is a list in brackets");
    if (parsed->is_nested) return read_numbers(parsed, NULL, values) && check_array_shape(job, values);
    if (!read_data_columns(job, parsed, values)) return false;
    if (!job->options->skips_columns && !parsed->names.count && parsed->column_count == 2 * parsed->heading_width &&
        all_whole(values) && has_commas(job))
        return REFUSE("it has two whole numbers under each heading; if those are decimal commas, write points, and "
                      "otherwise say --skip-columns 0");
    if (values->rank == 1 || values->dims[1] == 1 || (size_t)values->dims[1] == job->count) return true;
    if (values->dims[0] == 1)
        add_note(job, "one line read as %zu frames", values->count / job->count);
    else if (job->shape.rank == 1)
        add_note(job, "%d lines of %d read one after another", values->dims[0], values->dims[1]);
    return true;
}

bool decode_text(const decoding *job) {
    sheet parsed;
    array values;
    if (!parse_sheet(job->contents->data, job->contents->size, &parsed)) return false;
    if (parsed.heading_count)
        add_note(job, "skipped %zu heading line%s", parsed.heading_count, plural(parsed.heading_count));
    if (parsed.has_decimal_commas) add_note(job, "commas read as decimal marks");
    if (!read_text_values(job, &parsed, &values)) return false;
    /* Text is read as doubles, which from here on no longer hold every integer. */
    for (size_t i = 0; i < values.count && !is_float_type(job->tensor->type); i++)
        if (snug_type_bytes(job->tensor->type) == 8 && fabsl(array_value(&values, i)) >= 0x1p53)
            return REFUSE("value %zu is too large to read exactly from text; give a .npy or a .bin", i + 1);
    return take_numbers(job, &values);
}

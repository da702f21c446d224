#include "running/results.h"

#include "formats/npy.h"
#include "running/input.h"
#include "support/files.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_VALUES = 16 };

void record_frame(recorded_tensor *recorded, const void *data) {
    append(&recorded->bytes, data, recorded->tensor.bytes);
    recorded->frames++;
}

static array frame_of(const recorded_tensor *recorded, size_t frame) {
    return frames_as_array(&recorded->tensor, recorded->bytes.data + frame * recorded->tensor.bytes, 1);
}

static bool is_real(const snug_tensor *tensor) { return is_quantized(tensor) || is_float_type(tensor->type); }

static void append_value(buffer *text, const snug_tensor *tensor, const array *frame, size_t index, int digits) {
    if (is_real(tensor))
        append_text(text, "%.*g", digits, real_value(tensor, frame, index));
    else
        append_text(text, "%.0Lf", array_value(frame, index));
}

static buffer as_lines(const recorded_tensor *recorded, char delimiter) {
    buffer text = {0};
    for (size_t frame = 0; frame < recorded->frames; frame++) {
        array values = frame_of(recorded, frame);
        for (size_t i = 0; i < values.count; i++) {
            if (i) append(&text, &delimiter, 1);
            append_value(&text, &recorded->tensor, &values, i, 9);
        }
        append_text(&text, "\n");
    }
    return text;
}

static json_t *stored_json(const array *frame, size_t index) {
    long double value = array_value(frame, index);
    return value <= INT64_MAX ? json_integer((json_int_t)value) : json_finite((double)value);
}

static json_t *real_json(const snug_tensor *tensor, const array *values, size_t index) {
    return is_real(tensor) ? json_finite(real_value(tensor, values, index)) : stored_json(values, index);
}

/* Lists in the shape that a .npy would have, gathered from the last axis outwards. */
static buffer as_nested_lists(const recorded_tensor *recorded) {
    array values = frames_as_array(&recorded->tensor, recorded->bytes.data, recorded->frames);
    json_t *items = json_array();
    for (size_t i = 0; i < values.count; i++) json_array_append_new(items, real_json(&recorded->tensor, &values, i));
    for (int32_t axis = values.rank - 1; axis > 0 && values.count; axis--) {
        json_t *lists = json_array();
        for (size_t i = 0; i < json_array_size(items); i++) {
            if (i % (size_t)values.dims[axis] == 0) json_array_append_new(lists, json_array());
            json_array_append(json_array_get(lists, json_array_size(lists) - 1), json_array_get(items, i));
        }
        json_decref(items);
        items = lists;
    }
    return json_to_text(items);
}

bool check_output_format(const char *path) {
    return !has_extension(path, IMAGE_EXTENSIONS " .wav " FOREIGN_EXTENSIONS) ||
           REFUSE("%s: cannot write %s files; an output can be .npy, .csv, .tsv, .txt, .json, or raw frames as .bin",
                  path, strrchr(path, '.'));
}

bool stage_tensor(const char *path, const recorded_tensor *recorded) {
    buffer file = recorded->bytes;
    if (has_extension(path, ".csv .txt")) file = as_lines(recorded, ',');
    if (has_extension(path, ".tsv")) file = as_lines(recorded, '\t');
    if (has_extension(path, ".json")) file = as_nested_lists(recorded);
    if (has_extension(path, ".npy")) {
        array values = frames_as_array(&recorded->tensor, recorded->bytes.data, recorded->frames);
        file = (buffer){0};
        if (!write_npy(&values, &file)) return REFUSE_IN(path);
    }
    return stage_file(path, &file);
}

size_t class_count(const snug_tensor *tensor) {
    size_t count = snug_element_count(tensor);
    for (int32_t axis = 0; axis < tensor->rank && tensor->type != SNUG_COMPLEX64; axis++)
        if ((size_t)tensor->dims[axis] == count) return count;
    return 0;
}

static bool holds_probabilities(const recorded_tensor *recorded) {
    for (size_t frame = 0; frame < recorded->frames; frame++) {
        array values = frame_of(recorded, frame);
        double sum = 0;
        for (size_t i = 0; i < values.count; i++) {
            double value = real_value(&recorded->tensor, &values, i);
            if (!(value >= 0 && value <= 1)) return false;
            sum += value;
        }
        if (fabs(sum - 1) > 0.001 + recorded->tensor.scale * (double)values.count / 2) return false;
    }
    return is_real(&recorded->tensor);
}

/* How many classes to list for each frame; 0 to list values. */
static size_t shown_classes(const recorded_tensor *recorded, const class_options *classes) {
    size_t count = class_count(&recorded->tensor);
    bool classifies =
        count == classes->labels.count || (count > 1 && (classes->expected || holds_probabilities(recorded)));
    return !classifies ? 0 : count < classes->top ? count : classes->top;
}

typedef struct scored_class {
    double score;
    size_t index;
} scored_class;

static int by_falling_score(const void *left, const void *right) {
    const scored_class *a = left, *b = right;
    if (isnan(a->score) != isnan(b->score)) return isnan(a->score) ? 1 : -1;
    if (a->score < b->score || a->score > b->score) return a->score < b->score ? 1 : -1;
    return a->index < b->index ? -1 : 1;
}

static scored_class *rank_classes(const snug_tensor *tensor, const array *frame) {
    scored_class *ranked = allocate(frame->count, sizeof *ranked);
    for (size_t i = 0; i < frame->count; i++) ranked[i] = (scored_class){real_value(tensor, frame, i), i};
    qsort(ranked, frame->count, sizeof *ranked, by_falling_score);
    return ranked;
}

static const char *label_of(const class_options *classes, const array *frame, size_t index) {
    return classes->labels.count == frame->count ? classes->labels.words[index] : NULL;
}

static void print_values(const snug_tensor *tensor, const array *frame) {
    buffer text = {0};
    for (size_t i = 0; i < frame->count && i < SHOWN_VALUES; i++) {
        append_text(&text, " ");
        append_value(&text, tensor, frame, i, 6);
    }
    if (frame->count > SHOWN_VALUES) append_text(&text, " ... and %s more", with_commas(frame->count - SHOWN_VALUES));
    printf(" %s\n", text_of(&text));
}

void print_result(const recorded_tensor *recorded, const class_options *classes) {
    size_t shown = shown_classes(recorded, classes);
    for (size_t frame = 0; frame < recorded->frames; frame++) {
        array values = frame_of(recorded, frame);
        if (recorded->frames > 1) printf(shown ? "  frame %zu:\n" : "  frame %zu:", frame);
        if (!shown) {
            print_values(&recorded->tensor, &values);
            continue;
        }
        scored_class *ranked = rank_classes(&recorded->tensor, &values);
        for (size_t i = 0; i < shown; i++) {
            const char *label = label_of(classes, &values, ranked[i].index);
            printf("  %10.4f  class %zu%s%s\n", ranked[i].score, ranked[i].index, label ? ": " : "",
                   label ? printable(label) : "");
        }
        release(ranked);
    }
}

static json_t *top_json(const snug_tensor *tensor, const array *frame, const class_options *classes, size_t shown) {
    json_t *top = json_array();
    scored_class *ranked = rank_classes(tensor, frame);
    for (size_t i = 0; i < shown; i++) {
        const char *label = label_of(classes, frame, ranked[i].index);
        json_array_append_new(top, json_pack("{so so* so}", "class", json_count(ranked[i].index), "label",
                                             label ? json_text(label) : NULL, "value", json_finite(ranked[i].score)));
    }
    release(ranked);
    return top;
}

json_t *result_json(const recorded_tensor *recorded, const class_options *classes) {
    const snug_tensor *tensor = &recorded->tensor;
    size_t shown = shown_classes(recorded, classes);
    json_t *frames = json_array(), *result = tensor_json(tensor);
    for (size_t frame = 0; frame < recorded->frames; frame++) {
        array values = frame_of(recorded, frame);
        json_t *reals = json_array(), *stored = is_quantized(tensor) ? json_array() : NULL;
        for (size_t i = 0; i < values.count; i++) {
            json_array_append_new(reals, real_json(tensor, &values, i));
            if (stored) json_array_append_new(stored, stored_json(&values, i));
        }
        json_array_append_new(frames, json_pack("{so so* so*}", "values", reals, "stored", stored, "top",
                                                shown ? top_json(tensor, &values, classes, shown) : NULL));
    }
    json_object_set_new(result, "frames", frames);
    return result;
}

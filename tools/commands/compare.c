/* snug compare: the first tensor at which a dump departs from another, or from expected outputs. */
#include "commands/commands.h"
#include "formats/npy.h"
#include "formats/sheet.h"
#include "planning/describe.h"
#include "running/dump.h"
#include "support/files.h"
#include "support/system.h"
#include <errno.h>
#include <math.h>
#include <string.h>

static const char *list_path(const char *folder) { return format_text("%s/" DUMP_LIST, folder); }
static bool is_dump(const char *path) { return read_file(list_path(path), &(buffer){0}); }

static bool read_dump(const char *folder, dump_list *list) {
    buffer text;
    if (!read_file(list_path(folder), &text))
        return REFUSE("expected a folder that snug run --dump wrote, but %s", failure_message());
    return parse_dump_list(text.data, text.size, list) || REFUSE_IN(list_path(folder));
}

/* Each of these stores, for the dump's tensors, the files that hold their expected values. */

static bool match_dump(const dump_list *list, const char *folder, const char **paths) {
    dump_list other;
    if (!read_dump(folder, &other)) return false;
    for (size_t i = 0; i < list->count; i++)
        for (size_t j = 0; j < other.count; j++)
            if (list->tensors[i].index == other.tensors[j].index)
                paths[i] = format_text("%s/%s", folder, other.tensors[j].file);
    return true;
}

static bool is_named_for(const char *file, const dumped_tensor *tensor) {
    bool by_position = starts_with(file, "out");
    const char *digits = by_position ? file + strlen("out") : file;
    size_t length = strspn(digits, "0123456789");
    return length && strchr("._", digits[length]) &&
           strtol(digits, NULL, 10) == (by_position ? tensor->output : tensor->index);
}

static bool match_folder(const dump_list *list, const char *folder, const char **paths) {
    word_list names;
    if (!list_folder(folder, &names)) return REFUSE("cannot read %s: %s", folder, strerror(errno));
    for (size_t file = 0; file < names.count; file++)
        for (size_t i = 0; i < list->count; i++) {
            const char *name = names.words[file];
            if (!has_extension(name, ".npy .bin") || !is_named_for(name, &list->tensors[i])) continue;
            const char *path = format_text("%s/%s", folder, name);
            if (paths[i]) return REFUSE("both %s and %s are tensor %d", paths[i], path, list->tensors[i].index);
            paths[i] = path;
        }
    return true;
}

static bool match_files(const dump_list *list, const char *const *files, size_t count, const char **paths) {
    if (count == 1 && is_folder(*files))
        return is_dump(*files) ? match_dump(list, *files, paths) : match_folder(list, *files, paths);
    if (count != list->output_count)
        return REFUSE("expected a folder, or %zu file%s of outputs, but got %zu", list->output_count,
                      plural(list->output_count), count);
    for (size_t i = 0; i < list->count; i++)
        if (list->tensors[i].output >= 0 && (size_t)list->tensors[i].output < count)
            paths[i] = files[list->tensors[i].output];
    return true;
}

/* A raw file is taken to hold `raw_type`. */
static bool read_values(const char *path, snug_type raw_type, array *values) {
    buffer file;
    if (!read_file(path, &file)) return false;
    if (has_extension(path, ".npy")) return parse_npy(file.data, file.size, values) || REFUSE_IN(path);
    sheet parsed;
    if (has_extension(path, TEXT_EXTENSIONS))
        return (parse_sheet(file.data, file.size, &parsed) && read_numbers(&parsed, NULL, values)) || REFUSE_IN(path);
    if (has_extension(path, IMAGE_EXTENSIONS " .wav " FOREIGN_EXTENSIONS))
        return REFUSE("%s: cannot compare with this format; give .npy, text, or raw values as .bin", path);
    uint32_t width = snug_type_bytes(raw_type);
    *values = (array){.type = raw_type, .count = file.size / width, .data = file.data};
    return file.size % width == 0 ||
           REFUSE("%s: expected values of %u bytes, but it has %zu bytes", path, width, file.size);
}

typedef struct difference {
    size_t count, differing;
    double largest;
    bool in_steps;   /* of stored integers; otherwise in real units */
    size_t first_at; /* the first value that differs, and its two sides */
    double actual, expected;
} difference;

/* Integers must be equal. Floats may differ by the tolerance, and by half a step from a quantized value. */
static difference measure_difference(const dumped_tensor *tensor, const array *actual, const array *expected,
                                     double tolerance) {
    bool dequantize = !is_float_type(actual->type) && is_float_type(expected->type) && tensor->scale != 0;
    difference found = {.count = actual->count, .in_steps = !is_float_type(actual->type) && !dequantize};
    long double allowed = 0;
    for (size_t i = 0; i < found.count && !found.in_steps; i++)
        if (isfinite(array_value(expected, i))) allowed = fmaxl(allowed, tolerance * fabsl(array_value(expected, i)));
    if (dequantize) allowed += tensor->scale / 2;
    for (size_t i = 0; i < found.count; i++) {
        long double got = array_value(actual, i), want = array_value(expected, i);
        if (dequantize) got = tensor->scale * (got - tensor->zero_point);
        if (got == want || (isnan(got) && isnan(want))) continue;
        long double gap = isnan(got - want) ? INFINITY : fabsl(got - want);
        found.largest = fmax(found.largest, (double)gap);
        if (gap <= allowed || found.differing++) continue;
        found.first_at = i;
        found.actual = (double)got;
        found.expected = (double)want;
    }
    return found;
}

static bool compare_tensor(const char *folder, const dumped_tensor *tensor, const char *path, double tolerance,
                           difference *found) {
    array actual, expected;
    if (!read_values(format_text("%s/%s", folder, tensor->file), SNUG_UINT8, &actual) ||
        !read_values(path, actual.type, &expected))
        return false;
    if (actual.count != expected.count)
        return REFUSE("%s: expected %zu values, as the dump has for tensor %d '%s', but got %zu", path, actual.count,
                      tensor->index, tensor->name, expected.count);
    *found = measure_difference(tensor, &actual, &expected, tolerance);
    array made = squeezed(actual.dims, actual.rank), wanted = squeezed(expected.dims, expected.rank);
    return !found->differing || made.rank != wanted.rank || has_same_shape(&made, &wanted) ||
           REFUSE("%s: expected the shape %s, as the dump has for tensor %d '%s', but got %s", path,
                  shape_text(actual.dims, actual.rank), tensor->index, tensor->name,
                  shape_text(expected.dims, expected.rank));
}

static const char *maker_text(const dumped_tensor *tensor) {
    if (tensor->operator_index < 0) return tensor->output < 0 ? "input" : "output";
    return format_text("operator %d %s", tensor->operator_index, printable(tensor->operator_name));
}

static const char *difference_text(const difference *found) {
    if (!found->differing) return found->largest == 0 ? "equal" : format_text("within %.3g", found->largest);
    return format_text("%s of %s differ, by up to %.6g%s", with_commas(found->differing), with_commas(found->count),
                       found->largest,
                       !found->in_steps      ? ""
                       : found->largest == 1 ? " step"
                                             : " steps");
}

static json_t *difference_json(const dumped_tensor *tensor, const difference *found) {
    return json_pack("{si so si so so so so sb}", "index", tensor->index, "name", json_text(tensor->name),
                     "operator_index", tensor->operator_index, "operator", json_text(tensor->operator_name), "count",
                     json_count(found->count), "differing", json_count(found->differing), "largest_difference",
                     json_finite(found->largest), "in_steps", found->in_steps);
}

static bool report_differences(const dump_list *list, const char *const *paths, const difference *found, bool json) {
    size_t compared = 0, first = list->count;
    json_t *rows = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const dumped_tensor *tensor = &list->tensors[i];
        if (!paths[i]) continue;
        compared++;
        if (found[i].differing && first == list->count) first = i;
        json_array_append_new(rows, difference_json(tensor, &found[i]));
        if (!json) printf("%-32s tensor %-5d %s\n", maker_text(tensor), tensor->index, difference_text(&found[i]));
    }
    bool agree = first == list->count;
    json_t *report = json_pack("{sb so? so}", "agree", agree, "first",
                               agree ? NULL : difference_json(&list->tensors[first], &found[first]), "tensors", rows);
    if (json) print_json(json_incref(report));
    json_decref(report);
    if (agree && !json) printf("No difference in %zu of the dump's %zu tensors\n", compared, list->count);
    return agree ||
           REFUSE("first difference at %s, tensor %d '%s': %s; value %zu is %.9g, expected %.9g",
                  maker_text(&list->tensors[first]), list->tensors[first].index, list->tensors[first].name,
                  difference_text(&found[first]), found[first].first_at, found[first].actual, found[first].expected);
}

bool compare_command(const arguments *given) {
    const char *folder = given->operands.words[0];
    dump_list list;
    if (!read_dump(folder, &list)) return false;
    const char **paths = allocate(list.count, sizeof *paths);
    if (!match_files(&list, given->operands.words + 1, given->operands.count - 1, paths)) return false;
    difference *found = allocate(list.count, sizeof *found);
    bool any = false;
    for (size_t i = 0; i < list.count; i++) {
        if (paths[i] && !compare_tensor(folder, &list.tensors[i], paths[i], given->tolerance, &found[i])) return false;
        any = any || paths[i];
    }
    if (!any)
        return REFUSE("%s: expected files named for the dump's tensors, such as 12.npy or out0.bin, but found none",
                      given->operands.words[1]);
    return report_differences(&list, paths, found, given->json);
}

#include "evaluating/classes.h"

#include "formats/lines.h"
#include "planning/describe.h"
#include "running/results.h"
#include "support/files.h"
#include "support/numbers.h"
#include <ctype.h>
#include <string.h>

enum { MOST_CLASSES = 4096 }; /* the confusion matrix grows with the square */

static answer_kind kind_of_answer(const snug_tensor *tensor) {
    if (class_count(tensor) > 1) return ANSWER_SCORES;
    bool is_score = is_quantized(tensor) || is_float_type(tensor->type) || tensor->type == SNUG_BOOL;
    return is_score ? ANSWER_ONE_SCORE : ANSWER_INDEX;
}

/* 0 if the tensor cannot be an answer. An index does not tell, and so has as many as are expected. */
static size_t classes_in(const snug_tensor *tensor, size_t expected) {
    if (snug_element_count(tensor) != 1) return class_count(tensor);
    return kind_of_answer(tensor) == ANSWER_ONE_SCORE ? 2 : expected;
}

/* Takes the first output that has the expected number of classes, or failing that the first that has any. */
static bool choose_output(const snug_net *net, size_t expected, class_map *map) {
    buffer outputs = {0};
    for (size_t i = 0; i < snug_output_count(net); i++) {
        snug_tensor tensor = snug_output(net, i);
        size_t count = classes_in(&tensor, expected);
        append_text(&outputs, "%s%s", i ? ", " : "", tensor_text(&tensor));
        if (count && (!map->count || (count == expected && map->count != expected)))
            *map = (class_map){.output = i, .kind = kind_of_answer(&tensor), .count = count};
    }
    if (map->count > MOST_CLASSES)
        return REFUSE("expected at most %d classes, but there are %zu", MOST_CLASSES, map->count);
    return map->count || REFUSE("expected an output that is a vector of class scores, but the model has %s",
                                outputs.size ? outputs.data : "none");
}

static size_t number_in(const char *name) {
    uint64_t number = 0;
    return parse_whole_number(name, MOST_CLASSES - 1, &number) ? (size_t)number : NO_CLASS;
}

/* One more than the largest number if every folder's name is a number, and otherwise 0. */
static size_t numbered_classes(const dataset *examples) {
    size_t count = 0;
    for (size_t i = 0; i < examples->folder_count; i++) {
        size_t number = number_in(examples->folders[i].name);
        if (number == NO_CLASS) return 0;
        if (number >= count) count = number + 1;
    }
    return count;
}

/* Some tools write a label after its number, as in "3 cat" or "3:cat". */
static const char *bare_label(const char *line, size_t index) {
    line += strspn(line, " \t");
    const char *number = format_text("%zu", index);
    if (starts_with(line, number)) {
        const char *rest = line + strlen(number), *label = rest + strspn(rest, " \t:");
        if (label != rest && *label) line = label;
    }
    size_t length = strlen(line);
    while (length && isblank((unsigned char)line[length - 1])) length--;
    return format_text("%.*s", (int)length, line);
}

static int folded(char c) { return c == '_' || c == '-' ? ' ' : tolower((unsigned char)c); }

static bool is_same_name(const char *first, const char *second, bool loosely) {
    while (*first && (loosely ? folded(*first) == folded(*second) : *first == *second)) {
        first++;
        second++;
    }
    return !*first && !*second;
}

static bool find_label(const class_map *map, const word_list *lines, const char *name, size_t *found) {
    *found = NO_CLASS;
    for (int loosely = 0; loosely < 2 && *found == NO_CLASS; loosely++)
        for (size_t i = 0; i < map->count; i++) {
            if (!is_same_name(name, map->names[i], loosely) && !is_same_name(name, lines->words[i], loosely)) continue;
            if (*found != NO_CLASS)
                return REFUSE("lines %zu and %zu both name the folder '%s'", *found + 1, i + 1, name);
            *found = i;
        }
    return true;
}

static bool map_by_labels(const dataset *examples, const word_list *lines, class_map *map) {
    if (lines->count != map->count)
        return REFUSE("expected %zu labels, one to a line, but got %zu", map->count, lines->count);
    for (size_t i = 0; i < map->count; i++) map->names[i] = bare_label(lines->words[i], i);
    bool names_any = false;
    for (size_t i = 0; i < examples->folder_count; i++) {
        if (!find_label(map, lines, examples->folders[i].name, &map->of_folder[i])) return false;
        names_any = names_any || map->of_folder[i] != NO_CLASS;
    }
    map->source = names_any ? CLASSES_BY_LABELS : CLASSES_BY_NUMBERS;
    size_t numbered = numbered_classes(examples);
    return names_any || (numbered && numbered <= map->count) ||
           REFUSE("no label is the name of a folder in %s: the first label is '%s', and the first folder '%s'",
                  examples->path, map->names[0], examples->folders[0].name);
}

static bool map_without_labels(const dataset *examples, class_map *map) {
    size_t numbered = numbered_classes(examples), folders = examples->folder_count;
    map->source = numbered && numbered <= map->count ? CLASSES_BY_NUMBERS : CLASSES_BY_ORDER;
    if (map->source == CLASSES_BY_ORDER && folders != map->count)
        return REFUSE("the model has %zu classes, but %s has %zu folder%s; name the classes with --labels, or name "
                      "the folders 0 to %zu",
                      map->count, examples->path, folders, plural(folders), map->count - 1);
    for (size_t i = 0; i < map->count; i++)
        map->names[i] = map->source == CLASSES_BY_ORDER ? examples->folders[i].name : format_text("%zu", i);
    for (size_t i = 0; i < folders; i++) map->of_folder[i] = i;
    return true;
}

static bool read_labels(const char *path, word_list *lines) {
    buffer contents;
    if (!read_file(path, &contents)) return false;
    return (parse_lines(contents.data, contents.size, lines) && (lines->count || REFUSE("it has no labels"))) ||
           REFUSE_IN(path);
}

bool map_classes(const snug_net *net, const dataset *examples, const char *labels, class_map *map) {
    word_list lines = {0};
    *map = (class_map){0};
    if (!labels) labels = examples->labels;
    if (labels && !read_labels(labels, &lines)) return false;
    size_t numbered = numbered_classes(examples);
    if (!choose_output(net, labels ? lines.count : numbered ? numbered : examples->folder_count, map)) return false;
    map->labels = labels;
    map->names = allocate(map->count, sizeof *map->names);
    map->of_folder = allocate(examples->folder_count, sizeof *map->of_folder);
    if (labels && !map_by_labels(examples, &lines, map)) return REFUSE_IN(labels);
    if (!labels && !map_without_labels(examples, map)) return false;
    for (size_t i = 0; map->source == CLASSES_BY_NUMBERS && i < examples->folder_count; i++)
        map->of_folder[i] = number_in(examples->folders[i].name);
    return true;
}

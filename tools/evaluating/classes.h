/* Which output holds a model's answer, and which of its classes each folder stands for. */
#ifndef SNUG_TOOLS_CLASSES_H
#define SNUG_TOOLS_CLASSES_H

#include "evaluating/dataset.h"
#include <snug/snug.h>

#define NO_CLASS SIZE_MAX

typedef enum answer_kind {
    ANSWER_SCORES,    /* one for each class */
    ANSWER_ONE_SCORE, /* of class 1 against class 0 */
    ANSWER_INDEX      /* the number of the class, as ARG_MAX gives it */
} answer_kind;

typedef enum class_source { CLASSES_BY_LABELS, CLASSES_BY_NUMBERS, CLASSES_BY_ORDER } class_source;

typedef struct class_map {
    size_t output; /* its position */
    answer_kind kind;
    size_t count;
    const char **names; /* of each class: its label, or else its folder's name, or else its number */
    size_t *of_folder;  /* NO_CLASS for a folder that no label names */
    class_source source;
    const char *labels; /* the path of the file, with CLASSES_BY_LABELS */
} class_map;

/* `labels` is a path, or NULL for the data set's own if it has any. */
bool map_classes(const snug_net *net, const dataset *examples, const char *labels, class_map *map);

#endif

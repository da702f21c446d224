/* How a model's scores become one answer. */
#ifndef SNUG_TOOLS_JUDGING_H
#define SNUG_TOOLS_JUDGING_H

#include <stdbool.h>

/* What is made of a file's frames. The names are those that --combine takes. */
typedef enum combination { COMBINE_MEAN, COMBINE_MAX, COMBINE_LAST, COMBINE_EACH } combination;
#define COMBINATION_NAMES \
    { "mean", "max", "last", "each" }

typedef struct judging_options {
    combination combine;
    double threshold; /* above which a single score means class 1 */
    bool has_threshold;
} judging_options;

#endif

/* Runs a model on every example of a data set, and counts how often it is right. */
#ifndef SNUG_TOOLS_EVALUATION_H
#define SNUG_TOOLS_EVALUATION_H

#include "evaluating/classes.h"
#include "evaluating/judging.h"
#include "running/frontend.h"

typedef struct verdict {
    const char *path;
    size_t frame; /* with COMBINE_EACH */
    size_t expected, predicted;
    double expected_score, predicted_score; /* both the model's one score, if that is all it gives */
    double margin;                          /* by which a mistake was made */
} verdict;

typedef struct evaluation {
    /* The caller's part. */
    snug_net *net;
    const frontend *front; /* or NULL */
    input_options input;
    judging_options judging; /* the threshold is filled in, if it was not given */
    dataset examples;
    class_map classes;

    size_t file_count; /* that were judged */
    size_t judged, correct;
    size_t *confusion; /* a row for each expected class, with a column for each predicted one */
    verdict *mistakes; /* the worst first */
    word_list unreadable, reasons;
    const char *sample_path, *sample_note; /* how the first file was read */
    bool has_several_frames;               /* some file has */
    int lowest_rate, highest_rate;         /* of the sound that the model was given, or 0 */
} evaluation;

bool evaluate(evaluation *job);

#endif

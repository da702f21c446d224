/* What a run produced, and its forms: files, text for a person, and JSON. */
#ifndef SNUG_TOOLS_RESULTS_H
#define SNUG_TOOLS_RESULTS_H

#include "formats/array.h"
#include "support/json.h"

/* One tensor over all the frames of a run. */
typedef struct recorded_tensor {
    snug_tensor tensor;
    buffer bytes;
    size_t frames;
} recorded_tensor;

typedef struct class_options {
    word_list labels; /* for the outputs that have as many classes */
    size_t top;
    bool expected; /* the model is known to classify, even if its outputs are not probabilities */
} class_options;

void record_frame(recorded_tensor *recorded, const void *data);

/* How many classes a tensor could be the scores of: 0 unless it is one vector. */
size_t class_count(const snug_tensor *tensor);

/* Refuses an extension that promises a format which stage_tensor does not write. */
bool check_output_format(const char *path);

/* The extension chooses: .npy, real values as text or JSON, or else raw bytes. */
bool stage_tensor(const char *path, const recorded_tensor *recorded);

void print_result(const recorded_tensor *recorded, const class_options *classes);
json_t *result_json(const recorded_tensor *recorded, const class_options *classes);

#endif

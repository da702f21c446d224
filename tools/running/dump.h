/* A dump: a folder with a .npy file for each tensor, and a list of them in the order in which they are made. */
#ifndef SNUG_TOOLS_DUMP_H
#define SNUG_TOOLS_DUMP_H

#include "planning/survey.h"
#include "running/results.h"

#define DUMP_LIST "tensors.json"

/* `tensors` are in the order of snug_tensor_at. */
bool stage_dump(const char *folder, const surveyed_model *surveyed, const recorded_tensor *tensors, size_t count);

typedef struct dumped_tensor {
    const char *name, *file;
    int index;
    int operator_index; /* of the one that makes it, or -1 */
    const char *operator_name;
    int output; /* its first position among the model's outputs, or -1 */
    double scale;
    int zero_point;
} dumped_tensor;

typedef struct dump_list {
    const dumped_tensor *tensors;
    size_t count, output_count;
} dump_list;

bool parse_dump_list(const void *bytes, size_t size, dump_list *list);

#endif

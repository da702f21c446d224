/* A folder of examples, with a subfolder for each class. */
#ifndef SNUG_TOOLS_DATASET_H
#define SNUG_TOOLS_DATASET_H

#include "support/failure.h"

typedef struct class_folder {
    const char *name;
    word_list files; /* paths at any depth, in order; one that cannot be opened as a folder is listed as a file */
} class_folder;

typedef struct dataset {
    const char *path;
    class_folder *folders; /* in the order of their names' bytes, as Keras and torchvision number them */
    size_t folder_count;
    word_list strays;   /* the paths of files that are in no subfolder */
    const char *labels; /* the path of its labels.txt, or NULL */
} dataset;

/* Leaves out hidden files and folders, and those that desktops and archivers add. */
bool list_dataset(const char *path, dataset *listed);

#endif

/* COMPRESSION_METADATA: the constants whose data are packed indices into tables of values. */
#ifndef SNUG_MODEL_COMPRESSION_H
#define SNUG_MODEL_COMPRESSION_H

#include "model/model.h"

enum { SNUG_COMPRESSION_VERSION = 1 };

/* One subgraph's list. The metadata is a FlatBuffers file of its own, whose damage is noted in `file`. */
typedef struct snug_compression_list {
    snug_file file;
    uint32_t version;
    snug_vector entries;
} snug_compression_list;

/* Nothing here has been checked, except that `values` lies in the model. */
typedef struct snug_compression_entry {
    uint32_t tensor, index_bits, value_buffer;
    snug_vector values; /* bytes; none if there is no such buffer */
} snug_compression_entry;

snug_compression_list snug_read_compression_list(const snug_model *model, uint32_t subgraph);
snug_compression_entry snug_read_compression_entry(snug_model *model, snug_compression_list *list, uint32_t position);

#endif

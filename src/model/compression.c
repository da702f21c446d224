#include "model/compression.h"

enum { COMPRESSION_VERSION, COMPRESSION_SUBGRAPHS };
enum { COMPRESSION_ENTRIES };
enum { COMPRESSION_TENSOR, COMPRESSION_VALUE_BUFFER, COMPRESSION_INDEX_BITS };

snug_compression_list snug_read_compression_list(const snug_model *model, uint32_t subgraph) {
    snug_compression_list list = {.file = {.bytes = model->compression.data, .size = model->compression.count}};
    snug_table root = snug_root_table(&list.file);
    list.version = (uint32_t)snug_field_i32(&root, COMPRESSION_VERSION, SNUG_COMPRESSION_VERSION);
    snug_vector subgraphs = snug_field_vector(&root, COMPRESSION_SUBGRAPHS, 4);
    if (subgraph < subgraphs.count) {
        snug_table table = snug_table_at(&list.file, subgraphs, subgraph);
        list.entries = snug_field_vector(&table, COMPRESSION_ENTRIES, 4);
    }
    return list;
}

snug_compression_entry snug_read_compression_entry(snug_model *model, snug_compression_list *list, uint32_t position) {
    snug_table table = snug_table_at(&list->file, list->entries, position);
    snug_compression_entry entry = {.tensor = (uint32_t)snug_field_i32(&table, COMPRESSION_TENSOR, 0),
                                    .index_bits = snug_field_u8(&table, COMPRESSION_INDEX_BITS, 0),
                                    .value_buffer = (uint32_t)snug_field_i32(&table, COMPRESSION_VALUE_BUFFER, 0)};
    if (entry.value_buffer < model->buffers.count) entry.values = snug_read_buffer(model, entry.value_buffer);
    return entry;
}

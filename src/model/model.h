/* A zero-copy view of a .tflite file. snug_open_model verifies its structure, so the views below cannot fail for
 * indices that are in range or that came from the model. */
#ifndef SNUG_MODEL_MODEL_H
#define SNUG_MODEL_MODEL_H

#include "base/for_size.h"
#include "base/types.h"
#include "model/flatbuffer.h"
#include "model/schema.h"

/* The most tensors or operators in a subgraph, operands of an operator, and subgraphs in a model. */
#define SNUG_MAX_COUNT 0xfff0u

/* In the bounds on a load's work, this many bytes of custom options count as one tensor or operand does. */
enum { SNUG_OPTION_BYTES_PER_VISIT = 16 };

/* Tables point back to `file`, so a model must not be moved while its views are in use. */
typedef struct snug_model {
    snug_file file;
    snug_vector codes, subgraphs, buffers, metadata, signatures;
    snug_vector compression; /* the bytes of COMPRESSION_METADATA, if it has any; see compression.h */
} snug_model;

typedef struct snug_subgraph {
    snug_vector tensors, operators; /* tables */
    snug_vector inputs, outputs;    /* tensor indices */
} snug_subgraph;

/* A load keeps many of these on the stack, so what is seldom needed is read from `table` by a function. */
typedef struct snug_model_tensor {
    snug_type type; /* possibly one that snug_type does not name */
    bool is_variable, is_sparse;
    uint8_t channel_axis;
    snug_shape shape;
    uint32_t count, bytes; /* as if dense */
    /* The constant's values or a variable's initial ones, else NULL. It holds at least `bytes`, unless it is sparse or
     * the model has `compression`. */
    const void *data;
    uint32_t data_bytes;
    float scale;        /* the first scale, finite and not negative, or 0 without one */
    int32_t zero_point; /* the first, within the type's range */
    snug_vector scales; /* floats, each like `scale`; if several, one for each index of `channel_axis` */
    snug_table table;
} snug_model_tensor;

typedef struct snug_model_operator {
    uint32_t code;           /* a SNUG_CODE_, or a newer one */
    const char *custom_name; /* "" unless the code is SNUG_CODE_CUSTOM */
    snug_vector inputs;      /* tensor indices; -1 is an omitted input */
    snug_vector outputs, intermediates;
    uint8_t options_type; /* a SNUG_OPTIONS_ */
    snug_table options;
    snug_vector custom_options; /* bytes */
} snug_model_operator;

typedef struct snug_model_signature {
    const char *name;
    uint32_t subgraph;
    snug_vector inputs, outputs; /* for snug_signature_tensor */
} snug_model_signature;

snug_status snug_open_model(snug_model *model, const void *bytes, size_t size, snug_error *error);

/* Fails if any read so far has met damage. Options and metadata are only checked as they are read. */
snug_status snug_check_damage(const snug_model *model, snug_error *error);

snug_vector snug_read_buffer(snug_model *model, uint32_t index); /* bytes */
snug_subgraph snug_read_subgraph(snug_model *model, uint32_t index);
void snug_read_tensor(snug_model *model, const snug_subgraph *subgraph, uint32_t index, snug_model_tensor *tensor);
void snug_read_operator(snug_model *model, const snug_subgraph *subgraph, uint32_t index, snug_model_operator *op);
snug_model_signature snug_read_signature(snug_model *model, uint32_t index);

/* An operator's builtin_options_2 if it is of this SNUG_OPTIONS_ type, and otherwise the absent table. */
snug_table snug_read_second_options(snug_model *model, const snug_subgraph *subgraph, uint32_t index, uint32_t type);

/* One of a signature's inputs or outputs: returns its name there, and stores its index in the subgraph. */
const char *snug_signature_tensor(snug_model *model, snug_vector tensors, uint32_t position, uint32_t *tensor_index);

const char *snug_tensor_name(const snug_model_tensor *tensor);
uint32_t snug_tensor_name_bytes(const snug_model_tensor *tensor); /* without its terminator, and in constant time */
snug_vector snug_tensor_dims(const snug_model_tensor *tensor);    /* the declared shape, where it lies in the file */

/* int64 but only 4-aligned; none, one, or as many as the scales. */
snug_vector snug_tensor_zero_points(const snug_model_tensor *tensor);
snug_table snug_tensor_sparsity(const snug_model_tensor *tensor);

/* The schema's BlockwiseQuantization, or the absent table. A tensor that has one is packed, and has no `scales`. */
snug_table snug_tensor_blocks(const snug_model_tensor *tensor);

/* The shape with -1 for each dimension that the converter left unknown; often empty. */
snug_vector snug_shape_signature(const snug_model_tensor *tensor);

/* True if the declared shape is only a placeholder: it is [], or its signature has an unknown dimension. */
bool snug_shape_is_open(const snug_model_tensor *tensor);

/* The bytes of the metadata entry with this name; `data` is NULL without one. */
snug_vector snug_find_metadata(snug_model *model, const char *name);

/* The name to show for an operator: its custom name, its built-in name, or "unknown". */
const char *snug_operator_name(const snug_model_operator *op);

#endif

/* What snugml/_native.py calls, and mirrors: change the two together.
 *
 * A function that returns false leaves its reason in snugml_failure. Calls that can fail are made one at a time, and
 * each is followed, on the same thread, by snugml_finish. */
#ifndef SNUGML_EXPORTS_H
#define SNUGML_EXPORTS_H

#include "model/model.h"
#include "report/facts.h"

#ifdef _WIN32
#define SNUGML_EXPORT __declspec(dllexport)
#else
#define SNUGML_EXPORT __attribute__((visibility("default")))
#endif

SNUGML_EXPORT const char *snugml_version(void);
SNUGML_EXPORT const char *snugml_failure(void);
SNUGML_EXPORT void snugml_finish(void); /* ends the life of the failure, and of any facts */

/* A tensor as the file declares it. Its pointers are into the file. */
typedef struct snugml_declaration {
    const char *name, *type;
    snug_vector dims, shape_signature, scales, zero_points;
    snug_vector values; /* the bytes of a constant that is stored dense */
    int32_t channel_axis;
} snugml_declaration;

typedef struct snugml_subgraph {
    snug_vector inputs, outputs;
    uint32_t tensor_count;
} snugml_subgraph;

typedef struct snugml_signature {
    const char *name;
    uint32_t subgraph, input_count, output_count;
} snugml_signature;

/* The caller supplies the memory of `model`, and passes only indices that are in range. */
SNUGML_EXPORT size_t snugml_model_bytes(void);
SNUGML_EXPORT bool snugml_open(snug_model *model, const void *bytes, size_t size);
SNUGML_EXPORT uint32_t snugml_subgraph_count(const snug_model *model);
SNUGML_EXPORT uint32_t snugml_signature_count(const snug_model *model);
SNUGML_EXPORT snugml_subgraph snugml_read_subgraph(snug_model *model, uint32_t index);
SNUGML_EXPORT snugml_declaration snugml_read_tensor(snug_model *model, uint32_t subgraph, uint32_t index);
SNUGML_EXPORT snugml_signature snugml_read_signature(snug_model *model, uint32_t index);

/* Returns a tensor's name in a signature. The outputs' positions follow the inputs'. */
SNUGML_EXPORT const char *snugml_signature_tensor(snug_model *model, uint32_t signature, uint32_t position,
                                                  uint32_t *tensor_index);

/* A tensor of a loaded net. */
typedef struct snugml_view {
    void *data;
    const char *type;
    snug_vector dims;
    int32_t index;
} snugml_view;

/* State that all the signatures of a model share: a resource variable, or the mark that a CALL_ONCE has run. */
typedef struct snugml_shared {
    const char *container, *name, *type; /* of a variable; empty for a mark */
    int32_t called_subgraph;             /* of a mark; -1 for a variable */
    uint32_t offset, bytes;              /* in the net's state */
} snugml_shared;

typedef struct snugml_loaded {
    snug_net *net;
    uint8_t *state;
    snugml_shared *shared; /* until snugml_finish */
    size_t shared_count;
} snugml_loaded;

/* Both plan for speed, and keep the inputs, which start at zero. `signature` is NULL for subgraph 0, and
 * `hop_steps` is 0 for no hop. */
SNUGML_EXPORT bool snugml_measure(const snug_model *model, const char *signature, bool keep_tensors, uint32_t hop_steps,
                                  size_t *arena_bytes);
SNUGML_EXPORT bool snugml_load(const snug_model *model, const char *signature, bool keep_tensors, uint32_t hop_steps,
                               void *arena, size_t arena_bytes, snugml_loaded *loaded);

SNUGML_EXPORT size_t snugml_view_count(const snug_net *net);
SNUGML_EXPORT snugml_view snugml_view_at(const snug_net *net, size_t position);

/* These share nothing between nets, so they need no snugml_finish. Each returns NULL, or what went wrong. */
SNUGML_EXPORT const char *snugml_invoke(snug_net *net, int32_t *failed_operator);
SNUGML_EXPORT const char *snugml_reset(snug_net *net);

/* Both take the words that follow `snug`, for one model, and describe the plan. */
SNUGML_EXPORT bool snugml_plan(int count, char **words, plan_facts *facts);
SNUGML_EXPORT bool snugml_compile(int count, char **words, plan_facts *facts);

#endif

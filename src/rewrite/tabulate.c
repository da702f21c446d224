#include "rewrite/tabulate.h"

#include "builder/bindings.h"
#include "builder/lookup.h"

/* What a trial may change, apart from its tensors' bindings. */
typedef struct build_checkpoint {
    uint32_t counts[SNUG_LIST_COUNT];
    size_t tail_bytes;
    snug_usage *usage;
} build_checkpoint;

static void begin_trial(snug_builder *builder, build_checkpoint *before) {
    for (uint32_t list = 0; list < SNUG_LIST_COUNT; list++) before->counts[list] = builder->lists[list].count;
    before->tail_bytes = builder->arena->tail_bytes;
    before->usage = builder->arena->usage;
    builder->arena->usage = NULL;
}

/* A refusal is forgotten, since it will come again, in the model's own terms, when the operator is prepared. */
static void end_trial(snug_builder *builder, const build_checkpoint *before) {
    for (uint32_t list = 0; list < SNUG_LIST_COUNT; list++) builder->lists[list].count = before->counts[list];
    builder->arena->tail_bytes = before->tail_bytes;
    builder->arena->usage = before->usage;
    builder->folding = false;
    if (builder->status != SNUG_ERROR_ARENA) builder->status = SNUG_OK;
}

/* Makes `input` stand for a constant line of every byte, and returns that line's shape as a binding holds it. */
static SNUG_OWN_FRAME uint16_t bind_every_byte(snug_node *node, int32_t input) {
    snug_arg described;
    snug_describe_arg(node, node->builder->depth, input, &described);
    snug_ref ref;
    uint8_t *bytes = snug_new_table(node, SNUG_BYTE_VALUES, &ref);
    snug_shape *line = snug_list_append(node->builder, SNUG_LIST_SHAPES, 1);
    if (!bytes || !line) return 0;
    for (uint32_t i = 0; i < SNUG_BYTE_VALUES; i++) bytes[i] = (uint8_t)i;
    line->rank = described.tensor.shape.rank;
    for (int32_t axis = 0; axis < line->rank; axis++) line->dims[axis] = axis + 1 < line->rank ? 1 : SNUG_BYTE_VALUES;
    snug_binding *binding = snug_own_binding(node, input);
    binding->ref = ref;
    binding->shape = (uint16_t)snug_list_count(node->builder, SNUG_LIST_SHAPES);
    return binding->shape;
}

static int32_t link_output(const snug_node *link) { return snug_int_at(link->source.outputs, 0); }

static SNUG_OWN_FRAME const void *link_results(snug_node *link) {
    snug_arg output;
    snug_fetch_arg(link, link->builder->depth, link_output(link), &output);
    return output.tensor.data;
}

const uint8_t *snug_tabulate_chain(const snug_node *first, const snug_match *chain, int32_t input) {
    snug_builder *builder = first->builder;
    snug_node link = *first;
    link.backend = SNUG_PORTABLE;
    link.compiled = link.for_speed = false;
    build_checkpoint before;
    begin_trial(builder, &before);
    snug_binding input_binding = *snug_own_binding(first, input);
    uint16_t line = bind_every_byte(&link, input);

    const void *results = NULL;
    uint32_t tried = 0;
    for (bool going = line != 0; going && tried < chain->count; going = results != NULL) {
        snug_move_node(&link, chain->positions[tried++]);
        snug_own_binding(&link, link_output(&link))->shape = line;
        builder->folding = true;
        bool prepared = link.op->prepare(&link) == SNUG_OK && builder->status == SNUG_OK;
        results = prepared ? link_results(&link) : NULL;
    }

    while (tried--) {
        snug_move_node(&link, chain->positions[tried]);
        snug_binding *binding = snug_own_binding(&link, link_output(&link));
        binding->kind = SNUG_UNBOUND;
        binding->ref = 0; /* nothing is planned for it */
        binding->shape = 0;
    }
    *snug_own_binding(first, input) = input_binding;
    end_trial(builder, &before);
    return results;
}

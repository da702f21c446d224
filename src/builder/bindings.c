#include "builder/bindings.h"

#include "builder/storage.h"

/* A flat tensor is cut into rows of at least this many elements, and at most this many rows. */
enum { FLAT_ROW_ELEMENTS = 32, FLAT_MAX_ROWS = 64 };

/* The outermost axis that has any extent, unless that is the last. An image batch counts all its images' rows. */
static uint32_t natural_rows(const snug_model_tensor *tensor) {
    const snug_shape *shape = &tensor->shape;
    int32_t axis = 0;
    while (axis < shape->rank && shape->dims[axis] == 1) axis++;
    if (!tensor->count) return 1;
    if (axis < shape->rank - 1) {
        uint32_t rows = snug_shape_span(shape, axis, axis == 0 && shape->rank == 4 ? 2 : axis + 1);
        if (rows <= SNUG_MAX_ROWS) return rows;
    }
    uint32_t rows = tensor->count / FLAT_ROW_ELEMENTS;
    if (rows > FLAT_MAX_ROWS) rows = FLAT_MAX_ROWS;
    while (rows > 1 && tensor->count % rows) rows--;
    return rows ? rows : 1;
}

snug_binding *snug_binding_of(const snug_builder *builder, uint32_t depth, int32_t tensor) {
    return snug_list_item(builder, SNUG_LIST_BINDINGS, builder->frames[depth].first_binding + (uint32_t)tensor);
}

snug_ref snug_new_value(snug_builder *builder, uint32_t bytes, uint32_t flags) {
    uint32_t index = snug_list_count(builder, SNUG_LIST_VALUES);
    snug_value *value = snug_list_append(builder, SNUG_LIST_VALUES, 1);
    if (!value) return SNUG_ABSENT;
    *value = (snug_value){.bytes = bytes, .producer = SNUG_NONE, .flags = (uint8_t)flags};
    return snug_make_ref(SNUG_REGION_HEAD, (int32_t)index);
}

snug_value *snug_value_of(const snug_builder *builder, snug_ref ref) {
    if (snug_ref_region(ref) != SNUG_REGION_HEAD || snug_ref_offset(ref) < 0) return NULL;
    return snug_list_item(builder, SNUG_LIST_VALUES, (uint32_t)snug_ref_offset(ref));
}

static void adopt_shape(snug_arg *arg, const snug_shape *shape) {
    arg->tensor.shape = *shape;
    snug_measure(arg->tensor.type, shape, &arg->tensor.count, &arg->tensor.bytes);
    arg->rows = natural_rows(&arg->tensor);
}

void snug_describe_arg(snug_node *node, uint32_t depth, int32_t tensor, snug_arg *arg) {
    snug_builder *builder = node->builder;
    snug_read_tensor(&builder->model, &builder->frames[depth].subgraph, (uint32_t)tensor, &arg->tensor);
    arg->present = true;
    arg->deferred = arg->compressed = false;
    arg->index = tensor;
    arg->ref = SNUG_ABSENT;
    const snug_binding *binding = snug_binding_of(builder, depth, tensor);
    arg->rows = natural_rows(&arg->tensor);
    if (binding->shape) adopt_shape(arg, snug_list_item(builder, SNUG_LIST_SHAPES, binding->shape - 1u));
    arg->absorbed = ~binding->demands & SNUG_ABSORBS_ALL;
    if (!snug_type_bytes(arg->tensor.type) && !snug_is_packed_type(arg->tensor.type)) snug_refuse_type(node, arg);
}

snug_arg snug_frame_tensor(snug_node *node, uint32_t depth, int32_t tensor) {
    snug_arg arg;
    snug_describe_arg(node, depth, tensor, &arg);
    return arg;
}

/* Resolves a tensor that no operator has written: a variable, a constant, or a fault. */
static snug_ref unwritten_ref(snug_node *node, uint32_t depth, const snug_arg *arg) {
    const snug_model_tensor *tensor = &arg->tensor;
    if (tensor->is_variable) {
        snug_ref state = snug_new_variable(node, tensor, depth ? -1 : arg->index);
        snug_bind(node, depth, arg, state);
        return state;
    }
    snug_binding_of(node->builder, depth, arg->index)->demands |= SNUG_READ_AS_CONSTANT;
    /* An empty constant has no bytes in the file, and a sparse one may have none. */
    if (!tensor->data && (!tensor->count || tensor->is_sparse)) return snug_make_ref(SNUG_REGION_MODEL, 0);
    if (tensor->data && (tensor->data_bytes >= tensor->bytes || tensor->is_sparse))
        return snug_make_ref(SNUG_REGION_MODEL,
                             (int32_t)((const uint8_t *)tensor->data - node->builder->model.file.bytes));
    snug_refuse(node, SNUG_ERROR_MALFORMED,
                tensor->data ? "tensor %d has too little data" : "tensor %d is read before anything writes it",
                (int)arg->index);
    return SNUG_ABSENT;
}

void snug_fetch_arg(snug_node *node, uint32_t depth, int32_t tensor, snug_arg *arg) {
    const snug_builder *builder = node->builder;
    snug_describe_arg(node, depth, tensor, arg);
    snug_binding binding = *snug_binding_of(builder, depth, tensor);
    arg->deferred = binding.kind >= SNUG_DEFERRED;
    arg->compressed = binding.kind == SNUG_COMPRESSED;
    if (binding.kind == SNUG_UNBOUND) {
        arg->ref = unwritten_ref(node, depth, arg);
    } else {
        arg->ref = arg->deferred ? SNUG_ABSENT : binding.ref;
        arg->tensor.data_bytes = arg->tensor.bytes;
    }
    uint32_t region = snug_ref_region(arg->ref);
    arg->tensor.data = region == SNUG_REGION_MODEL    ? builder->model.file.bytes + snug_ref_offset(arg->ref)
                       : region == SNUG_REGION_TABLES ? builder->arena->tail_end + snug_ref_offset(arg->ref)
                                                      : NULL;
    arg->tensor.is_variable = region == SNUG_REGION_STATE;
    if (binding.kind != SNUG_UNBOUND || !arg->tensor.data) arg->tensor.is_sparse = false;

    const snug_value *value = snug_value_of(builder, arg->ref);
    if (value && value->rows && arg->tensor.count % value->rows == 0) arg->rows = value->rows;
}

snug_arg snug_frame_input(snug_node *node, uint32_t depth, int32_t tensor) {
    snug_arg arg;
    snug_fetch_arg(node, depth, tensor, &arg);
    return arg;
}

static void append_shape(snug_error *error, const snug_shape *shape) {
    snug_append(error, "[");
    for (int32_t axis = 0; axis < shape->rank; axis++)
        snug_append(error, "%s%d", axis ? "," : "", (int)shape->dims[axis]);
    snug_append(error, "]");
}

static snug_status check_size(snug_node *node, snug_type type, const snug_shape *shape) {
    uint32_t count, bytes;
    if (shape->rank < 0 || shape->rank > SNUG_MAX_RANK || !snug_measure(type, shape, &count, &bytes))
        return snug_refuse(node, SNUG_ERROR_LIMIT, "its result has a negative extent, or passes the limit of %u bytes",
                           SNUG_MAX_BYTES);
    return snug_node_status(node);
}

/* Consumers that take over a producer's work read its inputs again, and must find them as the producer did. */
static snug_status require_unwritten(snug_node *node, uint32_t depth, int32_t tensor) {
    const snug_binding *binding = snug_binding_of(node->builder, depth, tensor);
    SNUG_REQUIRE(node, binding->kind == SNUG_UNBOUND, "tensor %d has two writers", (int)tensor);
    SNUG_REQUIRE(node, !(binding->demands & SNUG_READ_AS_CONSTANT), "tensor %d is read as a constant, and then written",
                 (int)tensor);
    return SNUG_OK;
}

snug_status snug_resolve_frame_shape(snug_node *node, uint32_t depth, snug_arg *tensor, const snug_shape *shape) {
    snug_builder *builder = node->builder;
    if (snug_same_shape(&tensor->tensor.shape, shape)) return snug_node_status(node);
    SNUG_TRY(check_size(node, tensor->tensor.type, shape));
    /* Per-channel scales were verified against the declared shape. */
    if (!snug_shape_is_open(&tensor->tensor) || tensor->tensor.scales.count > 1) {
        snug_refuse(node, SNUG_ERROR_MALFORMED, "tensor %d is declared as ", (int)tensor->index);
        append_shape(builder->options->error, &tensor->tensor.shape);
        snug_append(builder->options->error, " but works out as ");
        append_shape(builder->options->error, shape);
        return builder->status;
    }
    adopt_shape(tensor, shape);
    if (tensor->index < 0) return SNUG_OK;
    SNUG_TRY(require_unwritten(node, depth, tensor->index));
    snug_shape *stored = snug_list_append(builder, SNUG_LIST_SHAPES, 1);
    if (!stored) return builder->status;
    *stored = tensor->tensor.shape;
    snug_binding_of(builder, depth, tensor->index)->shape = (uint16_t)snug_list_count(builder, SNUG_LIST_SHAPES);
    return SNUG_OK;
}

snug_status snug_bind(snug_node *node, uint32_t depth, const snug_arg *tensor, snug_ref ref) {
    SNUG_TRY(snug_node_status(node));
    SNUG_TRY(require_unwritten(node, depth, tensor->index));
    snug_binding *binding = snug_binding_of(node->builder, depth, tensor->index);
    binding->kind = SNUG_BOUND;
    binding->ref = ref;
    return SNUG_OK;
}

snug_arg snug_new_temporary(snug_node *node, snug_type type, const snug_shape *shape) {
    snug_arg arg = {.tensor = {.type = type}, .present = true, .rows = 1, .index = -1, .ref = SNUG_ABSENT};
    if (check_size(node, type, shape) != SNUG_OK) return arg;
    adopt_shape(&arg, shape);
    arg.ref = snug_new_value(node->builder, arg.tensor.bytes, 0);
    /* A temporary lives in the head, which a step that runs at once does not have. */
    node->builder->folding = false;
    return arg;
}

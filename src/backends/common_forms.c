/* The narrowest operators with tuned kernels. On a back end that has common forms they link those alone, without the
 * kernels for the layers that it declines. On any other they are the _int8 operators.
 *
 * As in dispatch.c, descriptors are read by name, so that the compiler drops the paths that a device cannot take. */
#include "backends/registry.h"
#include "builder/builder.h"
#include "ops/int8_layers.h"
#include <snug/operators.h>

/* A device has the common forms of only the first back end that it holds. */
#ifdef SNUG_ALL_TARGETS
#define SERVES_COMMON_FORMS(id, descriptor) (node->backend == (id))
#else
#define SERVES_COMMON_FORMS(id, descriptor) ((descriptor).built)
#endif
#define HAS_COMMON_FORMS(id, descriptor) \
    (SERVES_COMMON_FORMS(id, descriptor) && (descriptor).common.conv && !SNUG_PACKS(node))

typedef snug_status layer_opener(snug_node *node, snug_layer *layer);

/* A node has no back end if it is folded, or if the build has reserved a register that the kernels need. */
static snug_status prepare_common_layer(snug_node *node, snug_backend_id backend, layer_opener *open,
                                        snug_layer_emitter *emit) {
    snug_layer layer;
    SNUG_TRY(open(node, &layer));
    bool taken = node->backend == backend && layer.output.tensor.count && !snug_has_extra_width(layer.extra) &&
                 emit(node, &layer);
    return taken ? snug_node_status(node) : snug_refuse_form(node);
}

/* A folded node is refused on every target, so that a host can tell that a device would refuse it. */
static snug_status prepare_as_int8(snug_node *node, const snug_operator *whole) {
    return node->builder->folding ? snug_refuse_form(node) : whole->prepare(node);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a field */
#define TRY_COMMON_LAYER(id, descriptor, fallback, name, open) \
    if (HAS_COMMON_FORMS(id, descriptor)) return prepare_common_layer(node, id, open, descriptor.common.name);
#define DEFINE_COMMON_LAYER(name, open, whole)                  \
    static snug_status prepare_common_##name(snug_node *node) { \
        SNUG_BACKENDS(TRY_COMMON_LAYER, name, open)             \
        return prepare_as_int8(node, &(whole));                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_COMMON_LAYER(conv, snug_open_int8_convolution, snug_op_conv_2d_int8)
DEFINE_COMMON_LAYER(depthwise, snug_open_int8_convolution, snug_op_depthwise_conv_2d_int8)
DEFINE_COMMON_LAYER(mono_depthwise, snug_open_int8_convolution, snug_op_depthwise_conv_2d_int8)
DEFINE_COMMON_LAYER(dense, snug_open_int8_dense, snug_op_fully_connected_int8)

static bool choose_global_average(const snug_node *node, const snug_pool_params *params, snug_kernel_id *kernel) {
#define TRY_GLOBAL_AVERAGE(id, descriptor, ...)                                                                   \
    if (HAS_COMMON_FORMS(id, descriptor)) {                                                                       \
        *kernel = SNUG_COPY_OF_KERNEL((descriptor).global_average_pool_s8.kernel);                                \
        return node->backend == (id) && params->accumulates && (descriptor).global_average_pool_s8.takes(params); \
    }
    SNUG_BACKENDS(TRY_GLOBAL_AVERAGE, 0)
    (void)node, (void)params, (void)kernel;
    return false;
}

static snug_status prepare_common_average_pool(snug_node *node) {
#define TRY_COMMON_POOL(id, descriptor, ...) \
    if (HAS_COMMON_FORMS(id, descriptor)) return snug_prepare_tuned_pool(node, choose_global_average);
    SNUG_BACKENDS(TRY_COMMON_POOL, 0)
    return prepare_as_int8(node, &snug_op_average_pool_2d_int8);
}

const snug_operator snug_op_average_pool_2d_common = {SNUG_POOL_FIELDS(prepare_common_average_pool, AVERAGE_POOL_2D),
                                                      .is_narrow = true};
const snug_operator snug_op_conv_2d_common = {SNUG_CONV_FIELDS(prepare_common_conv, CONV_2D, ORDINARY),
                                              .is_narrow = true};
const snug_operator snug_op_depthwise_conv_2d_common = {
    SNUG_CONV_FIELDS(prepare_common_depthwise, DEPTHWISE_CONV_2D, DEPTHWISE), .is_narrow = true};
const snug_operator snug_op_depthwise_conv_2d_mono = {
    SNUG_CONV_FIELDS(prepare_common_mono_depthwise, DEPTHWISE_CONV_2D, DEPTHWISE), .is_narrow = true};
const snug_operator snug_op_fully_connected_common = {SNUG_DENSE_FIELDS(prepare_common_dense), .is_narrow = true};

#include "support/damage.h"

#include "model/fields.h"
#include "model/model.h"
#include "support/random.h"
#include <string.h>

enum { MOST_FIELDS = 12, MOST_NEW_BYTES = 8192 };

typedef struct victim {
    snug_model model;
    snug_subgraph subgraph;
    size_t capacity;
    uint64_t *seed;
} victim;

static uint32_t below(uint64_t *seed, size_t count) { return count ? (uint32_t)(random_bits(seed) % count) : 0; }
static bool one_in(const victim *victim, uint32_t count) { return below(victim->seed, count) == 0; }

#define PICK(seed, list) (list)[below(seed, sizeof(list) / sizeof *(list))]

static int32_t odd_integer(uint64_t *seed, int32_t old) {
    static const int32_t edges[] = {15,    16,    17,      31,      32,      33,        63,        64,     127,
                                    128,   255,   256,     257,     1000,    32767,     32768,     65535,  65536,
                                    65537, 46341, 1 << 24, 1 << 27, 1 << 30, INT32_MAX, INT32_MIN, -32768, -128};
    switch (below(seed, 8)) {
    case 0:
    case 1: return PICK(seed, edges);
    case 2: return (int32_t)((uint32_t)old + below(seed, 5) - 2);
    case 3: return (int32_t)((uint32_t)old * (2 + below(seed, 3)));
    case 4: return random_between(seed, -9, 1);
    default: return random_between(seed, 0, 9);
    }
}

static int32_t odd_real_bits(uint64_t *seed, int32_t old) {
    static const uint32_t edges[] = {0,          1,          0x00800000, 0x7f7fffff, 0x3f800000, 0x3b800000, 0x3c000000,
                                     0x38000000, 0x4f000000, 0x7f800000, 0x7fc00000, 0xbf800000, 0x80000000};
    switch (below(seed, 3)) {
    case 0: return (int32_t)PICK(seed, edges);
    case 1: return (int32_t)((uint32_t)old + ((below(seed, 81) - 40) << 23));
    default: return (int32_t)(random_bits(seed) % 0x7f800000);
    }
}

size_t damage_bytes(uint8_t *bytes, size_t size, uint64_t *seed) {
    enum { END_BYTES = 4096 };
    if (size < 4 || !below(seed, 16)) return below(seed, size);
    for (uint32_t left = 1 + below(seed, 4); left--;) {
        /* Weights fill the middle of a large file, and its structure lies towards both ends. */
        size_t at = below(seed, size < END_BYTES || !below(seed, 3) ? size : END_BYTES);
        if (below(seed, 2)) at = size - 1 - at;
        int32_t *word = (void *)(bytes + at / 4 * 4);
        if (below(seed, 2) || at / 4 == size / 4)
            bytes[at] ^= (uint8_t)(1 << below(seed, 8));
        else
            *word = below(seed, 4) ? odd_integer(seed, *word) : (int32_t)random_bits(seed);
    }
    return size;
}

static uint8_t *byte_at(const victim *victim, uint32_t at) { return (uint8_t *)victim->model.file.bytes + at; }

/* NULL if the field is absent, or too near the end to hold a word. */
static uint8_t *field_at(const victim *victim, const snug_table *table, uint32_t slot) {
    if (!table->file) return NULL;
    const uint16_t *vtable = (const void *)byte_at(victim, table->vtable_at);
    if (6 + 2 * slot > vtable[0] || !vtable[2 + slot]) return NULL;
    uint32_t at = table->at + vtable[2 + slot];
    return at + 4 <= victim->model.file.size ? byte_at(victim, at) : NULL;
}

static void set_word(uint8_t *field, int32_t value) {
    if (field) memcpy(field, &value, sizeof value);
}

/* Zeroed words at the end of the file, of which `field` is made to point at word `first`. NULL without room. */
static int32_t *attach_words(victim *victim, uint8_t *field, uint32_t count, uint32_t first) {
    uint32_t at = (victim->model.file.size + 3) / 4 * 4;
    if (!field || at + 4 * (size_t)count > victim->capacity) return NULL;
    victim->model.file.size = at + 4 * count;
    set_word(field, (int32_t)(byte_at(victim, at + 4 * first) - field));
    return memset(byte_at(victim, at), 0, 4 * (size_t)count);
}

/* Moves a vector to the end with another length, repeating its elements to fill it. */
static void resize_vector(victim *victim, const snug_table *table, uint32_t slot, uint32_t width, uint32_t count) {
    snug_vector old = snug_field_vector(table, slot, width);
    if (count > MOST_NEW_BYTES / width) return;
    int32_t *words = attach_words(victim, field_at(victim, table, slot), 1 + (count * width + 3) / 4, 0);
    if (!words) return;
    words[0] = (int32_t)count;
    for (uint32_t i = 0; old.count && i < count * width; i++)
        ((uint8_t *)(words + 1))[i] = ((const uint8_t *)old.data)[i % (old.count * width)];
}

static int32_t *some_word(const victim *victim, snug_vector words) {
    static int32_t nowhere;
    return words.count ? (int32_t *)words.data + below(victim->seed, words.count) : &nowhere;
}

static snug_table some_table(victim *victim, snug_vector tables) {
    return snug_table_at(&victim->model.file, tables, below(victim->seed, tables.count));
}

static snug_table tensor_table(victim *victim, uint32_t index) {
    return snug_table_at(&victim->model.file, victim->subgraph.tensors, index);
}

static snug_table buffer_of(victim *victim, const snug_table *tensor) {
    return snug_table_at(&victim->model.file, victim->model.buffers,
                         (uint32_t)snug_field_i32(tensor, TENSOR_BUFFER, 0));
}

/* Gives constants the data, and channels the scales, that their shapes now need. Sometimes it also leaves the shapes of
 * results to be worked out. */
static void make_consistent(victim *victim) {
    bool opens_shapes = !one_in(victim, 3);
    for (uint32_t i = 0; opens_shapes && i < victim->subgraph.operators.count; i++) {
        snug_table op = snug_table_at(&victim->model.file, victim->subgraph.operators, i);
        snug_vector outputs = snug_field_vector(&op, OPERATOR_OUTPUTS, 4);
        for (uint32_t j = 0; j < outputs.count && j < MOST_FIELDS; j++) {
            snug_table output = tensor_table(victim, (uint32_t)snug_int_at(outputs, j));
            snug_vector dims = snug_field_vector(&output, TENSOR_SHAPE, 4);
            if (dims.data) ((int32_t *)dims.data)[-1] = 0;
        }
    }
    for (uint32_t i = 0; i < victim->subgraph.tensors.count; i++) {
        snug_model_tensor tensor;
        snug_read_tensor(&victim->model, &victim->subgraph, i, &tensor);
        snug_table buffer = buffer_of(victim, &tensor.table);
        snug_table quantization = snug_field_table(&tensor.table, TENSOR_QUANTIZATION);
        if (tensor.data && tensor.data_bytes < tensor.bytes && !tensor.is_sparse)
            resize_vector(victim, &buffer, BUFFER_DATA, 1, tensor.bytes);
        if (tensor.scales.count < 2 || (uint32_t)tensor.channel_axis >= (uint32_t)tensor.shape.rank) continue;
        uint32_t channels = (uint32_t)tensor.shape.dims[tensor.channel_axis];
        if (channels == tensor.scales.count) continue;
        resize_vector(victim, &quantization, QUANTIZATION_SCALE, 4, channels);
        resize_vector(victim, &quantization, QUANTIZATION_ZERO_POINT, 8, channels);
    }
}

/* One extent, or every extent that equals it. */
static void change_extents(victim *victim) {
    snug_table tensor = some_table(victim, victim->subgraph.tensors);
    int32_t *extent = some_word(victim, snug_field_vector(&tensor, TENSOR_SHAPE, 4)), old = *extent;
    *extent = odd_integer(victim->seed, old) & INT32_MAX;
    for (uint32_t i = 0, count = one_in(victim, 2) ? victim->subgraph.tensors.count : 0; i < count; i++) {
        tensor = tensor_table(victim, i);
        snug_vector dims = snug_field_vector(&tensor, TENSOR_SHAPE, 4);
        for (uint32_t axis = 0; axis < dims.count && axis < SNUG_MAX_RANK; axis++)
            if (snug_int_at(dims, axis) == old) ((int32_t *)dims.data)[axis] = *extent;
    }
    make_consistent(victim);
}

static void change_rank(victim *victim) {
    snug_table tensor = some_table(victim, victim->subgraph.tensors);
    resize_vector(victim, &tensor, TENSOR_SHAPE, 4, below(victim->seed, SNUG_MAX_RANK + 1));
    make_consistent(victim);
}

static void change_types(victim *victim) {
    static const uint8_t types[] = {0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 7, 9, 9, 10, 12, 13, 15, 16, 17};
    snug_table chosen = some_table(victim, victim->subgraph.tensors);
    uint8_t old = snug_field_u8(&chosen, TENSOR_TYPE, 0), type = PICK(victim->seed, types);
    bool all = one_in(victim, 2);
    for (uint32_t i = 0; i < victim->subgraph.tensors.count; i++) {
        snug_table tensor = tensor_table(victim, i);
        uint8_t *field = field_at(victim, &tensor, TENSOR_TYPE);
        if (field && *field == old && (all || tensor.at == chosen.at)) *field = type;
    }
    make_consistent(victim);
}

static void change_quantization(victim *victim) {
    snug_table tensor = some_table(victim, victim->subgraph.tensors);
    snug_table table = snug_field_table(&tensor, TENSOR_QUANTIZATION);
    snug_vector zero_points = snug_field_vector(&table, QUANTIZATION_ZERO_POINT, 8);
    int32_t *scale = some_word(victim, snug_field_vector(&table, QUANTIZATION_SCALE, 4));
    if (one_in(victim, 6)) {
        uint32_t count = (uint32_t)*some_word(victim, snug_field_vector(&tensor, TENSOR_SHAPE, 4));
        if (one_in(victim, 2)) count = below(victim->seed, 2);
        resize_vector(victim, &table, QUANTIZATION_SCALE, 4, count);
        resize_vector(victim, &table, QUANTIZATION_ZERO_POINT, 8, count);
        set_word(field_at(victim, &table, QUANTIZATION_DIMENSION), random_between(victim->seed, 0, 3));
    } else if (zero_points.count && one_in(victim, 3)) {
        int64_t zero_point = odd_integer(victim->seed, 0);
        memcpy((uint8_t *)zero_points.data + (size_t)below(victim->seed, zero_points.count) * 8, &zero_point, 8);
    } else {
        *scale = odd_real_bits(victim->seed, *scale);
    }
}

/* Axes, paddings, permutations, biases, and a model's own plan. */
static void change_constant(victim *victim) {
    snug_table tensor = some_table(victim, victim->subgraph.tensors);
    snug_table buffer = one_in(victim, 8) ? some_table(victim, victim->model.buffers) : buffer_of(victim, &tensor);
    snug_vector words = snug_field_vector(&buffer, BUFFER_DATA, 1);
    words.count /= 4;
    int32_t *word = some_word(victim, words);
    *word =
        snug_field_u8(&tensor, TENSOR_TYPE, 0) ? odd_integer(victim->seed, *word) : odd_real_bits(victim->seed, *word);
    for (uint32_t i = 0, count = one_in(victim, 8) ? words.count : 0; i < count; i++)
        ((int32_t *)words.data)[i] = *word;
    if (one_in(victim, 2)) make_consistent(victim);
}

/* A block's extent, a segment's bound or an index. */
static void change_sparsity(victim *victim) {
    enum { SPARSITY_LEVELS = 2, LEVEL_EXTENT = 1, LEVEL_SEGMENTS = 3, LEVEL_INDICES = 5 };
    snug_table tensor = some_table(victim, victim->subgraph.tensors);
    snug_table sparsity = snug_field_table(&tensor, TENSOR_SPARSITY);
    snug_table level = some_table(victim, snug_field_vector(&sparsity, SPARSITY_LEVELS, 4));
    snug_table holder = snug_field_table(&level, one_in(victim, 2) ? LEVEL_SEGMENTS : LEVEL_INDICES);
    snug_vector entries = snug_field_vector(&holder, 0, 1);
    if (entries.count)
        ((uint8_t *)entries.data)[below(victim->seed, entries.count)] = (uint8_t)odd_integer(victim->seed, 0);
    else if (level.file)
        set_word(field_at(victim, &level, LEVEL_EXTENT), odd_integer(victim->seed, 1));
    else
        change_constant(victim);
}

/* Turns a constant into an input, an input into a constant, or either into a variable. */
static void change_storage(victim *victim) {
    uint32_t index = below(victim->seed, victim->subgraph.tensors.count);
    snug_table tensor = tensor_table(victim, index);
    snug_table subgraph = snug_table_at(&victim->model.file, victim->model.subgraphs, 0);
    uint8_t *variable = field_at(victim, &tensor, TENSOR_IS_VARIABLE);
    snug_vector inputs = snug_field_vector(&subgraph, SUBGRAPH_INPUTS, 4);
    if (variable && one_in(victim, 2)) {
        *variable = !*variable;
    } else if (one_in(victim, 2)) {
        resize_vector(victim, &subgraph, SUBGRAPH_INPUTS, 4, inputs.count + 1);
        inputs = snug_field_vector(&subgraph, SUBGRAPH_INPUTS, 4);
        if (inputs.count) ((int32_t *)inputs.data)[inputs.count - 1] = (int32_t)index;
    } else if (inputs.count) {
        tensor = tensor_table(victim, (uint32_t)snug_int_at(inputs, inputs.count - 1));
        snug_table buffer = some_table(victim, victim->model.buffers);
        ((int32_t *)inputs.data)[-1]--;
        set_word(field_at(victim, &tensor, TENSOR_BUFFER), (int32_t)below(victim->seed, victim->model.buffers.count));
        resize_vector(victim, &buffer, BUFFER_DATA, 1, snug_field_vector(&buffer, BUFFER_DATA, 1).count + 4);
        make_consistent(victim);
    }
}

static void change_wiring(victim *victim) {
    static const uint32_t slots[] = {OPERATOR_INPUTS, OPERATOR_INPUTS, OPERATOR_OUTPUTS, OPERATOR_INTERMEDIATES};
    snug_table table = some_table(victim, one_in(victim, 4) ? victim->model.subgraphs : victim->subgraph.operators);
    uint32_t slot = PICK(victim->seed, slots); /* a subgraph's inputs and outputs have the same slots */
    if (one_in(victim, 3))
        resize_vector(victim, &table, slot, 4, snug_field_vector(&table, slot, 4).count + below(victim->seed, 4) - 1);
    *some_word(victim, snug_field_vector(&table, slot, 4)) =
        (int32_t)below(victim->seed, victim->subgraph.tensors.count + 1) - 1;
    if (one_in(victim, 2)) make_consistent(victim);
}

/* Writers leave out fields that have their defaults, so the table is made anew with room for all. */
static void change_option(victim *victim) {
    enum { VTABLE_WORDS = 1 + MOST_FIELDS / 2 };
    snug_table op = some_table(victim, victim->subgraph.operators), old = snug_field_table(&op, OPERATOR_OPTIONS);
    snug_vector custom = snug_field_vector(&op, OPERATOR_CUSTOM_OPTIONS, 1);
    if (custom.count) {
        /* A FlexBuffers map has its values last. */
        uint32_t back = 1 + below(victim->seed, 1 + below(victim->seed, custom.count));
        uint8_t *byte = (uint8_t *)custom.data + custom.count - back;
        int32_t number = odd_integer(victim->seed, *byte);
        memcpy(byte, &number, back < 4 ? 1 : 1u << below(victim->seed, 3));
    }
    uint32_t slot = below(victim->seed, 1 + below(victim->seed, MOST_FIELDS));
    uint8_t *field = field_at(victim, &old, slot);
    int32_t *words = NULL, value = field ? *field : 0;
    value = one_in(victim, 6) ? odd_real_bits(victim->seed, 0x3f800000) : odd_integer(victim->seed, value);
    if (!field || one_in(victim, 4))
        words =
            attach_words(victim, field_at(victim, &op, OPERATOR_OPTIONS), VTABLE_WORDS + 1 + MOST_FIELDS, VTABLE_WORDS);
    if (words) {
        uint16_t vtable[2 * VTABLE_WORDS] = {sizeof vtable, 4 + 4 * MOST_FIELDS};
        words[VTABLE_WORDS] = sizeof vtable;
        for (uint32_t i = 0; i < MOST_FIELDS; i++) {
            const uint8_t *kept = field_at(victim, &old, i);
            if (kept) memcpy(&words[VTABLE_WORDS + 1 + i], kept, 4);
            if (kept || i == slot) vtable[2 + i] = (uint16_t)(4 + 4 * i);
        }
        memcpy(words, vtable, sizeof vtable);
        words[VTABLE_WORDS + 1 + slot] = value;
    } else if (field) {
        memcpy(field, &value, (uintptr_t)field % 4 ? 1 : 4);
    }
    if (!one_in(victim, 4)) make_consistent(victim);
}

static void change_operator(victim *victim) {
    snug_table opcode = some_table(victim, victim->model.codes), op = some_table(victim, victim->subgraph.operators);
    uint32_t code = below(victim->seed, SNUG_CODE_STABLEHLO_LOGISTIC);
    uint8_t *narrow = field_at(victim, &opcode, OPCODE_DEPRECATED_BUILTIN);
    uint8_t *options_type = field_at(victim, &op, OPERATOR_OPTIONS_TYPE);
    if (options_type && one_in(victim, 8)) *options_type = (uint8_t)below(victim->seed, SNUG_OPTIONS_RIGHT_SHIFT);
    if (narrow) *narrow = (uint8_t)(code < INT8_MAX ? code : INT8_MAX);
    set_word(field_at(victim, &opcode, OPCODE_BUILTIN), (int32_t)code);
    if (one_in(victim, 2)) make_consistent(victim);
}

static void swap_operators(victim *victim) {
    int32_t *first = some_word(victim, victim->subgraph.operators),
            *second = some_word(victim, victim->subgraph.operators);
    if (first == second) return;
    uint32_t distance = 4 * (uint32_t)(second - first), offset = (uint32_t)*first;
    *first = (int32_t)((uint32_t)*second + distance);
    if (!one_in(victim, 4)) *second = (int32_t)(offset - distance);
}

size_t damage_meaning(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed) {
    static void (*const changes[])(victim *) = {
        change_extents,      change_extents,      change_extents,  change_rank,     change_types,
        change_quantization, change_constant,     change_sparsity, change_option,   change_option,
        change_wiring,       change_quantization, change_storage,  change_operator, swap_operators};
    victim victim = {.capacity = capacity, .seed = seed};
    /* A model that is refused still has its lists, as far as they can be read. */
    (void)snug_open_model(&victim.model, bytes, size, NULL);
    if (!victim.model.subgraphs.count) return size;
    victim.subgraph = snug_read_subgraph(&victim.model, below(seed, victim.model.subgraphs.count));
    PICK(seed, changes)(&victim);
    return victim.model.file.size;
}

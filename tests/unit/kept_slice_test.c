/* Layers that make only the tokens which a slice keeps. */
#include "support/kit.h"
#include "support/rewritten.h"

enum { HEADS = 2, HEAD_DEPTH = 4, DEPTH = HEADS * HEAD_DEPTH };

static int32_t add_pair(graph_maker *maker, const snug_operator *op, int32_t a, int32_t b) {
    return add_operator(maker, op, SNUG_INDICES(a, b), NO_OPTIONS, shape_of(maker, a));
}

static int32_t add_dense(graph_maker *maker, int32_t x) {
    return add_pair(maker, &snug_op_fully_connected, x, add_weights(maker, SNUG_SHAPE(DEPTH, DEPTH), DEPTH));
}

/* With tokens as the last axis, as the converter writes a layer norm. */
static int32_t add_centring(graph_maker *maker, int32_t x, int32_t tokens) {
    int32_t turned = add_permuted(maker, x, (int32_t[]){0, 2, 1});
    int32_t axes = add_ints(maker, SNUG_SHAPE(2), (int32_t[]){0, 1});
    int32_t mean = add_operator(maker, &snug_op_mean, SNUG_INDICES(turned, axes), NO_OPTIONS, SNUG_SHAPE(tokens));
    mean = add_pair(maker, &snug_op_add, mean, add_weights(maker, SNUG_SHAPE(tokens), 1));
    return add_permuted(maker, add_pair(maker, &snug_op_sub, turned, mean), (int32_t[]){0, 2, 1});
}

static int32_t add_heads(graph_maker *maker, int32_t x, int32_t tokens) {
    int32_t split = add_plain_reshape(maker, add_dense(maker, x), SNUG_SHAPE(tokens, HEADS, HEAD_DEPTH));
    return add_permuted(maker, split, (int32_t[]){1, 0, 2});
}

static int32_t add_attention(graph_maker *maker, int32_t x, int32_t tokens) {
    int32_t queries = add_heads(maker, x, tokens), keys = add_heads(maker, x, tokens);
    int32_t scores = add_operator(maker, &snug_op_batch_matmul, SNUG_INDICES(queries, keys), SNUG_OPTIONS(OPTION(1, 1)),
                                  SNUG_SHAPE(HEADS, tokens, tokens));
    int32_t shares = add_operator(maker, &snug_op_softmax, SNUG_INDICES(scores),
                                  SNUG_OPTIONS(snug_test_float_option(0, 1)), shape_of(maker, scores));
    maker->tensors[shares] = snug_test_scaled(maker->tensors[shares], 1 / 256.0f, INT8_MIN);
    int32_t mixed = add_operator(maker, &snug_op_batch_matmul, SNUG_INDICES(shares, add_heads(maker, x, tokens)),
                                 NO_OPTIONS, shape_of(maker, queries));
    return add_plain_reshape(maker, add_permuted(maker, mixed, (int32_t[]){1, 0, 2}), shape_of(maker, x));
}

/* Mixes the tokens, so that nothing before it can be narrowed. */
static int32_t add_token_mixing(graph_maker *maker, int32_t x, int32_t tokens) {
    int32_t turned = add_permuted(maker, x, (int32_t[]){0, 2, 1});
    int32_t weights = add_weights(maker, SNUG_SHAPE(tokens, tokens), (size_t)tokens);
    return add_permuted(maker, add_pair(maker, &snug_op_fully_connected, turned, weights), (int32_t[]){0, 2, 1});
}

static int32_t add_random_layer(graph_maker *maker, int32_t x, int32_t tokens) {
    switch (pick(maker, 0, 5)) {
    case 0: return add_centring(maker, x, tokens);
    case 1: return add_pair(maker, &snug_op_add, x, add_attention(maker, x, tokens));
    case 2: return add_token_mixing(maker, x, tokens);
    case 3: return add_pair(maker, &snug_op_mul, x, x);
    case 4:
        return add_pair(maker, &snug_op_add, x,
                        add_weights(maker, SNUG_SHAPE(pick(maker, 0, 1) ? tokens : 1, DEPTH), 1));
    default: return add_dense(maker, x);
    }
}

static int32_t add_kept_tokens(graph_maker *maker, int32_t x, int32_t first, int32_t count) {
    snug_test_shape list = SNUG_SHAPE(3), shape = SNUG_SHAPE(1, count, DEPTH);
    if (count == 1 && pick(maker, 0, 1))
        return add_operator(maker, &snug_op_gather, SNUG_INDICES(x, add_ints(maker, SNUG_SCALAR, &first)),
                            SNUG_OPTIONS(OPTION(0, 1)), SNUG_SHAPE(1, DEPTH));
    int32_t begins = add_ints(maker, list, (int32_t[]){0, first, 0});
    if (pick(maker, 0, 1))
        return add_operator(maker, &snug_op_slice,
                            SNUG_INDICES(x, begins, add_ints(maker, list, (int32_t[]){1, count, -1})), NO_OPTIONS,
                            shape);
    int32_t ends = add_ints(maker, list, (int32_t[]){1, first + count, DEPTH});
    return add_operator(maker, &snug_op_strided_slice,
                        SNUG_INDICES(x, begins, ends, add_ints(maker, list, (int32_t[]){1, 1, 1})), NO_OPTIONS, shape);
}

static void any_layers_give_the_same_tokens(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        graph_maker maker = open_maker(seed, 80);
        int32_t tokens = pick(&maker, 2, 10), made[5] = {add_activation(&maker, SNUG_SHAPE(1, tokens, DEPTH))};
        for (size_t i = 1; i < 5; i++) made[i] = add_random_layer(&maker, made[i - 1], tokens);
        int32_t count = pick(&maker, 1, tokens / 2),
                y = add_kept_tokens(&maker, made[4], pick(&maker, 0, tokens - count), count);
        snug_draft_indices outputs = pick(&maker, 0, 3) ? SNUG_INDICES(y) : SNUG_INDICES(y, made[pick(&maker, 1, 4)]);
        assert_rewritten_exactly(close_maker(&maker, SNUG_INDICES(made[0]), outputs), seed);
    }
}

static void attention_makes_keys_and_values_for_every_token_and_the_rest_for_one(void **state) {
    (void)state;
    enum { TOKENS = 32, WHOLE_BYTES = TOKENS * DEPTH };
    for (uint64_t seed = 0; seed < 10; seed++) {
        graph_maker maker = open_maker(seed, 30);
        int32_t x = add_activation(&maker, SNUG_SHAPE(1, TOKENS, DEPTH));
        int32_t y = add_dense(&maker, add_centring(&maker, add_attention(&maker, x, TOKENS), TOKENS));
        y = add_kept_tokens(&maker, y, pick(&maker, 0, TOKENS - 1), 1);
        rewritten_steps steps = assert_rewritten_exactly(close_maker(&maker, SNUG_INDICES(x), SNUG_INDICES(y)), seed);
        assert_true(steps.kept_bytes > 20 * WHOLE_BYTES);
        assert_in_range(steps.compiled_bytes, 2 * WHOLE_BYTES, 5 * WHOLE_BYTES);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layers_give_the_same_tokens),
        cmocka_unit_test(attention_makes_keys_and_values_for_every_token_and_the_rest_for_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

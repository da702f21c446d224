/* Sparse weights steer where values are written, so no damage to them may get past the loader. */
#include "support/files.h"
#include "support/kit.h"
#include <stdlib.h>
#include <string.h>

static snug_status load_and_invoke(block model, block arena, snug_error *error) {
    snug_net *net;
    snug_status status =
        snug_load(model.data, model.bytes, &(snug_options){.error = error}, arena.data, arena.bytes, &net);
    return status == SNUG_OK ? snug_invoke(net) : status;
}

static void damage_is_refused_or_harmless(void **state) {
    (void)state;
    static const char *const cases[] = {"conv_sparse_half", "dense_sparse", "matmul_sparse_dequantized", "add_sparse"};
    static const uint8_t flips[] = {0x01, 0x02, 0x10, 0x80};
    block arena = junk_block(1 << 14);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        block model = read_file("tests/fixtures/cases/weights_%s/model.tflite", cases[i]);
        snug_error error;
        assert_int_equal(load_and_invoke(model, arena, &error), SNUG_OK);
        int bad_indices = 0;
        for (size_t at = 0; at < model.bytes; at++) {
            for (size_t flip = 0; flip < sizeof flips; flip++) {
                model.data[at] ^= flips[flip];
                if (load_and_invoke(model, arena, &error) == SNUG_ERROR_MALFORMED)
                    bad_indices += strstr(error.message, "out of order or out of range") != NULL;
                model.data[at] ^= flips[flip];
            }
        }
        assert_true(bad_indices > 0);
        free(model.data);
    }
    free(arena.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damage_is_refused_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "model/flatbuffer.h"
#include "support/files.h"
#include "support/kit.h"
#include "support/random.h"
#include "testing/flat_writer.h"

#include <stdlib.h>
#include <string.h>

enum { BYTE, UNSET, INTEGER, REAL, WIDE, WIDE_HIGH_HALF, CHILDREN, NUMBERS, TEXT, SLOT_COUNT };
static const int32_t numbers[] = {7, -8, 9};

typedef struct sample {
    _Alignas(16) uint8_t bytes[512];
    snug_file file;
    uint32_t root, numbers, text;
} sample;

static void write_sample(sample *sample) {
    snug_flat_writer writer = snug_flat_begin(sample->bytes, sizeof sample->bytes, "TEST");
    uint32_t root = sample->root = snug_flat_table(&writer, SNUG_FLAT_ROOT, SLOT_COUNT);
    snug_flat_set(&writer, root, BYTE, 200);
    snug_flat_set(&writer, root, INTEGER, (uint32_t)-5);
    snug_flat_set(&writer, root, REAL, snug_test_float_option(0, 1.5f).bits);
    snug_flat_set(&writer, root, WIDE, 1);
    snug_flat_set(&writer, root, WIDE_HIGH_HALF, 2);
    uint32_t children = snug_flat_vector(&writer, snug_flat_link(&writer, root, CHILDREN), NULL, 2, 4);
    for (uint32_t i = 0; i < 2; i++)
        snug_flat_set(&writer, snug_flat_table(&writer, snug_flat_element(children, i), 1), 0, 40 + i);
    sample->numbers = snug_flat_vector(&writer, snug_flat_link(&writer, root, NUMBERS), numbers, 3, 4);
    sample->text = snug_flat_vector(&writer, snug_flat_link(&writer, root, TEXT), "snug", 4, 1);
    assert_false(writer.full);
    sample->file = (snug_file){.bytes = sample->bytes, .size = writer.size};
}

/* Touches every byte that the reader hands out, and returns whether all was as written. */
static bool reads_as_written(snug_file *file) {
    snug_table root = snug_root_table(file);
    bool same = snug_field_u8(&root, BYTE, 0) == 200;
    same &= snug_field_i32(&root, INTEGER, 0) == -5;
    same &= snug_field_f32(&root, REAL, 0) == 1.5f;
    same &= snug_field_u64(&root, WIDE, 0) == 0x200000001u;
    same &= !strcmp(snug_field_string(&root, TEXT), "snug");
    snug_vector ints = snug_field_vector(&root, NUMBERS, 4), children = snug_field_vector(&root, CHILDREN, 4);
    same &= ints.count == 3 && children.count == 2;
    for (uint32_t i = 0; i < ints.count; i++) same &= snug_int_at(ints, i) == numbers[i % 3];
    for (uint32_t i = 0; i < children.count; i++) {
        snug_table child = snug_table_at(file, children, i);
        same &= snug_field_i32(&child, 0, 0) == 40 + (int32_t)i;
    }
    return same;
}

static void reads_every_kind_of_field(void **state) {
    (void)state;
    sample sample;
    write_sample(&sample);
    assert_true(reads_as_written(&sample.file));
    assert_false(sample.file.damaged);
}

static void absent_fields_have_their_defaults(void **state) {
    (void)state;
    sample sample;
    write_sample(&sample);
    const snug_table tables[] = {snug_root_table(&sample.file), snug_root_table(&sample.file), {0}};
    const uint32_t slots[] = {UNSET, SLOT_COUNT, INTEGER};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(snug_field_u8(&tables[i], slots[i], 3), 3);
        assert_int_equal(snug_field_i32(&tables[i], slots[i], -4), -4);
        assert_int_equal(snug_field_u64(&tables[i], slots[i], UINT64_MAX), UINT64_MAX);
        assert_true(snug_field_f32(&tables[i], slots[i], 0.5f) == 0.5f);
        assert_null(snug_field_table(&tables[i], slots[i]).file);
        assert_int_equal(snug_field_vector(&tables[i], slots[i], 4).count, 0);
        assert_string_equal(snug_field_string(&tables[i], slots[i]), "");
    }
    assert_false(sample.file.damaged);
}

static void notes_where_the_first_damage_is(void **state) {
    (void)state;
    sample sample;
    write_sample(&sample);
    uint32_t link = sample.root + 4 + 4 * NUMBERS, length = sample.numbers - 4;
    const uint32_t damage[][2] = {
        {0, 0},
        {0, 6},
        {0, 0xfffffffc},
        {sample.root, 0x7ffffff0},
        {sample.root, 1},
        {link, 0},
        {link, 2},
        {link, 512},
        {link, 0xfffffffc},
        {length, 200},
        {length, 0x40000001},
        {sample.text + 4, 'x'},
    };
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        write_sample(&sample);
        memcpy(sample.bytes + damage[i][0], &damage[i][1], 4);
        assert_false(reads_as_written(&sample.file));
        assert_true(sample.file.damaged);
        assert_int_equal(sample.file.damage_at, damage[i][0]);
    }
}

static void an_index_past_a_vector_is_damage(void **state) {
    (void)state;
    sample sample;
    write_sample(&sample);
    snug_table root = snug_root_table(&sample.file);
    assert_null(snug_table_at(&sample.file, snug_field_vector(&root, CHILDREN, 4), 2).file);
    assert_true(sample.file.damaged);
}

static void every_truncation_is_damage(void **state) {
    (void)state;
    sample sample;
    write_sample(&sample);
    for (uint32_t size = 0; size < sample.file.size; size++) {
        block cut = junk_block(size);
        snug_file file = {.bytes = memcpy(cut.data, sample.bytes, size), .size = size};
        assert_false(reads_as_written(&file));
        assert_true(file.damaged);
        free(cut.data);
    }
}

static void corruption_never_leads_outside_the_file(void **state) {
    (void)state;
    sample sample;
    write_sample(&sample);
    block copy = junk_block(sample.file.size);
    uint64_t seed = 1;
    int noticed = 0;
    for (int round = 0; round < 50000; round++) {
        snug_file file = {.bytes = memcpy(copy.data, sample.bytes, copy.bytes), .size = sample.file.size};
        for (int change = round % 3; change >= 0; change--)
            random_bytes(&seed, copy.data + random_bits(&seed) % copy.bytes, 1);
        reads_as_written(&file);
        noticed += file.damaged;
    }
    assert_true(noticed > 10000);
    free(copy.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_kind_of_field),       cmocka_unit_test(absent_fields_have_their_defaults),
        cmocka_unit_test(notes_where_the_first_damage_is), cmocka_unit_test(an_index_past_a_vector_is_damage),
        cmocka_unit_test(every_truncation_is_damage),      cmocka_unit_test(corruption_never_leads_outside_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

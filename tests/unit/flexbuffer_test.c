#include "model/flexbuffer.h"
#include "support/files.h"
#include "support/kit.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

/* Both were written by the flatbuffers package. This is {a: -3, ab: 200u, b: true, f: 0.5f, g: 0.1, i: -70000, n: null,
 * s: "x"} a byte wide, with f, g and i indirect. */
static const uint8_t narrow[] = {97,  0,  97, 98, 0,   98,  0,   102, 0,   0,   0,   0,   0,   0,   0,   63,
                                 103, 0,  0,  0,  0,   0,   0,   0,   154, 153, 153, 153, 153, 153, 185, 63,
                                 105, 0,  0,  0,  144, 238, 254, 255, 110, 0,   115, 0,   1,   120, 0,   8,
                                 48,  47, 45, 44, 36,  21,  14,  13,  8,   1,   8,   253, 200, 1,   50,  39,
                                 28,  0,  21, 4,  8,   104, 34,  35,  26,  0,   20,  16,  36,  1};
/* {f: 0.25f, i: -70000}, four bytes wide. */
static const uint8_t wide[] = {102, 0, 105, 0, 2, 5,   4,  0,   3,   0,   0,   0,  1, 0,  0,  0, 2,
                               0,   0, 0,   0, 0, 128, 62, 144, 238, 254, 255, 14, 6, 10, 38, 1};
enum { WIDE_KEY_AT = 5, WIDE_KEY_WIDTH_AT = 12, WIDE_COUNT_AT = 16 };

#define MAP(bytes) ((snug_vector){bytes, sizeof(bytes)})

static double number(snug_vector map, const char *key) {
    double value = 0;
    assert_int_equal(snug_flex_number(map, key, &value), SNUG_FLEX_FOUND);
    return value;
}

static snug_flex_result failure(snug_vector map, const char *key) {
    double value = 42;
    snug_flex_result result = snug_flex_number(map, key, &value);
    assert_true(value == 42);
    return result;
}

static void reads_every_kind_of_number(void **state) {
    (void)state;
    assert_true(number(MAP(narrow), "a") == -3);
    assert_true(number(MAP(narrow), "ab") == 200);
    assert_true(number(MAP(narrow), "b") == 1);
    assert_true(number(MAP(narrow), "f") == 0.5);
    assert_true(number(MAP(narrow), "g") == 0.1);
    assert_true(number(MAP(narrow), "i") == -70000);
    assert_true(number(MAP(wide), "f") == 0.25);
    assert_true(number(MAP(wide), "i") == -70000);
}

/* Lays out {k: value} with one width for the map, its keys and its root, and another for a value that is indirect. */
static double number_in_widths(uint8_t type, uint32_t width_bits, uint32_t indirect_bits, uint64_t bits) {
    enum { INDIRECT_AT = 8, KEYS_AT = 16 };
    uint8_t map[96] = "k";
    uint32_t width = 1u << width_bits, end = KEYS_AT;
    bool indirect = type >= 6 && type <= 8;
    memcpy(map + INDIRECT_AT, &bits, 1u << indirect_bits);
    uint64_t words[] = {1, KEYS_AT + width, width, width, 1, indirect ? KEYS_AT + 5 * width - INDIRECT_AT : bits};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++, end += width) memcpy(map + end, &words[i], width);
    map[end] = (uint8_t)(type << 2 | (int)indirect_bits);
    end += width;
    map[end] = (uint8_t)(2 * width);
    end += width;
    map[end++] = (uint8_t)(9 << 2 | width_bits);
    map[end++] = (uint8_t)width;
    return number((snug_vector){map, end}, "k");
}

static void reads_every_width(void **state) {
    (void)state;
    enum { INT = 1, UINT, FLOAT, INDIRECT = 5, BOOL = 26 };
    const double all_ones[] = {UINT8_MAX, UINT16_MAX, UINT32_MAX, (double)UINT64_MAX};
    const uint64_t one_and_a_half[] = {0, 0, 0x3fc00000, 0x3ff8000000000000};
    for (uint32_t map = 0; map < 4; map++) {
        for (uint32_t own = 0; own < 4; own++) {
            assert_true(number_in_widths(BOOL, map, own, 1) == 1);
            assert_true(number_in_widths(INT, map, own, (uint64_t)-2) == -2);
            assert_true(number_in_widths(INDIRECT + INT, map, own, (uint64_t)-2) == -2);
            assert_true(number_in_widths(UINT, map, own, UINT64_MAX) == all_ones[map]);
            assert_true(number_in_widths(INDIRECT + UINT, map, own, UINT64_MAX) == all_ones[own]);
            if (map >= 2) assert_true(number_in_widths(FLOAT, map, own, one_and_a_half[map]) == 1.5);
            if (own >= 2) assert_true(number_in_widths(INDIRECT + FLOAT, map, own, one_and_a_half[own]) == 1.5);
        }
    }
}

static void tells_absent_from_wrong(void **state) {
    (void)state;
    assert_int_equal(failure(MAP(narrow), "abc"), SNUG_FLEX_ABSENT);
    assert_int_equal(failure(MAP(narrow), "n"), SNUG_FLEX_ABSENT);
    assert_int_equal(failure((snug_vector){0}, "a"), SNUG_FLEX_ABSENT);
    assert_int_equal(failure(MAP(narrow), "s"), SNUG_FLEX_NOT_A_NUMBER);
}

static void reports_damage(void **state) {
    (void)state;
    const uint8_t changes[][2] = {{sizeof wide - 1, 3}, {sizeof wide - 2, 4},   {sizeof wide - 3, 200},
                                  {WIDE_KEY_AT, 6},     {WIDE_KEY_WIDTH_AT, 0}, {WIDE_COUNT_AT, 9}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        uint8_t damaged[sizeof wide];
        memcpy(damaged, wide, sizeof wide);
        damaged[changes[i][0]] = changes[i][1];
        assert_int_equal(failure(MAP(damaged), "f"), SNUG_FLEX_DAMAGED);
    }
    for (uint32_t bytes = 1; bytes < sizeof wide; bytes++)
        assert_int_equal(failure((snug_vector){wide + sizeof wide - bytes, bytes}, "f"), SNUG_FLEX_DAMAGED);
}

static void stays_within_random_damage(void **state) {
    (void)state;
    uint64_t seed = 1;
    block copy = junk_block(sizeof narrow);
    int outcomes[SNUG_FLEX_DAMAGED + 1] = {0};
    for (int round = 0; round < 50000; round++) {
        memcpy(copy.data, narrow, sizeof narrow);
        for (int i = 0; i < 3; i++) random_bytes(&seed, copy.data + random_bits(&seed) % sizeof narrow, 1);
        double value;
        outcomes[snug_flex_number((snug_vector){copy.data, sizeof narrow}, round % 2 ? "g" : "ab", &value)]++;
    }
    for (int result = 0; result <= SNUG_FLEX_DAMAGED; result++) assert_true(outcomes[result] > 0);
    free(copy.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_every_kind_of_number),
                                       cmocka_unit_test(reads_every_width), cmocka_unit_test(tells_absent_from_wrong),
                                       cmocka_unit_test(reports_damage), cmocka_unit_test(stays_within_random_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

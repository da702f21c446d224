/* Fuzzes every parser of the command. A case's first byte chooses the parser, and its second the tensor to be filled.
 */
#include "commands/arguments.h"
#include "formats/c_array.h"
#include "formats/problem.h"
#include "running/dump.h"
#include <stdlib.h>
#include <string.h>

static void parse_input(const char *path, uint8_t choice, const buffer *contents) {
    static const snug_shape shapes[] = {{2, {1, 4}}, {4, {1, 4, 4, 3}}, {2, {3, 2}}, {1, {0}}};
    static const snug_type types[] = {SNUG_INT8,  SNUG_FLOAT32, SNUG_INT16,   SNUG_UINT8,
                                      SNUG_INT64, SNUG_BOOL,    SNUG_FLOAT16, SNUG_UINT32};
    const snug_shape *shape = &shapes[choice % 4];
    snug_tensor tensor = {.type = types[choice / 4 % 8], .rank = shape->rank, .dims = shape->dims, .name = ""};
    tensor.bytes = snug_element_count(&tensor) * snug_type_bytes(tensor.type);
    tensor.scale = choice & 32 ? 0.05f : 0;
    input_options options = {.numbers = (number_meaning)(choice / 64 % 3), .pixels = {-1, 1, choice / 64 == 3}};
    options.skips_columns = choice % 5 == 4;
    options.skipped_columns = options.skips_columns ? choice % 3 : 0;
    options.frame_count = choice % 7 == 6 ? 2 : 0;
    input_frames frames;
    if (decode_input(path, contents, &tensor, &options, &frames) && frames.count * tensor.bytes != frames.bytes.size)
        abort();
}

/* Each line is a word. */
static void parse_words(uint8_t choice, buffer *contents) {
    word_list words = {0};
    add_word(&words, "command");
    for (char *word = strtok(contents->data, "\n"); word; word = strtok(NULL, "\n")) add_word(&words, word);
    command any = {.name = "command", .bit = 1u << choice % 6, .usage = "", .most_operands = 2};
    parse_arguments(&any, (int)words.count, (char **)words.words, &(arguments){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    /* No spare capacity, so that AddressSanitizer sees a read past the terminator. */
    buffer contents = {.data = allocate(size - 1, 1), .size = size - 2, .capacity = size - 1};
    memcpy(contents.data, bytes + 2, contents.size);
    packing_problem problem;
    switch (bytes[0]) {
    case 'n': parse_input("x.npy", bytes[1], &contents); break;
    case 't': parse_input("x.csv", bytes[1], &contents); break;
    case 'w': parse_input("x.wav", bytes[1], &contents); break;
    case 'i': parse_input("x.png", bytes[1], &contents); break;
    case 'b': parse_input("x.bin", bytes[1], &contents); break;
    case 'a': parse_words(bytes[1], &contents); break;
    case 'c': parse_c_array(contents.data, contents.size, &(buffer){0}); break;
    case 'd': parse_dump_list(contents.data, contents.size, &(dump_list){0}); break;
    case 'p':
        if (parse_problem(contents.data, contents.size, &problem)) solution_text(&problem);
        break;
    default: printable(contents.data);
    }
    release_everything();
    return 0;
}

#include "support/authorship.h"

#include "support/paths.h"
#include "support/system.h"
#include <string.h>

/* Version 0.1.0 copied the runtime's sources without a first line that says so. These are their checksums. */
static const uint32_t unmarked_sources[] = {
    0x0069b30f, 0x010b9417, 0x0240e22b, 0x02effa84, 0x064d2844, 0x066b9728, 0x06ecb94d, 0x07373167, 0x0a0b247b,
    0x0d781a69, 0x0e5685ef, 0x0e736e83, 0x0fa19693, 0x10a930e2, 0x10be62d8, 0x12010db9, 0x14f0ce5e, 0x150fda37,
    0x1787594d, 0x195c368c, 0x1a9eb476, 0x1b032976, 0x1d253623, 0x1fb585a2, 0x20014bbb, 0x21562aa3, 0x24abe717,
    0x24cf4714, 0x25a10096, 0x261b277e, 0x27904dfe, 0x29f47df3, 0x2a8ac345, 0x2a9a56b0, 0x2d9c6e1f, 0x2e72806c,
    0x2fe7ee1a, 0x3086da19, 0x30a3c70e, 0x315ac2a8, 0x31933f8b, 0x322b5419, 0x32a5d569, 0x331b99a3, 0x333e7bde,
    0x33a0aace, 0x347dfcd2, 0x35413f5b, 0x35eb7fc8, 0x3634464f, 0x367551a4, 0x36802e3e, 0x37eab596, 0x39c81c06,
    0x3c055af9, 0x3c38e58c, 0x3e179b68, 0x406ed75d, 0x417201af, 0x41f25271, 0x425fa3e4, 0x43a78e69, 0x43d22265,
    0x44019563, 0x449e131e, 0x46e0fe1c, 0x487120cd, 0x48c70972, 0x49387b96, 0x4998873f, 0x5043f3eb, 0x52204963,
    0x5293f885, 0x52a7980d, 0x5496486a, 0x54b7565e, 0x54dbc70e, 0x55e967b2, 0x560e2f7b, 0x565b13e5, 0x56c1e9cd,
    0x59647fbb, 0x59713ca4, 0x5ab356f2, 0x5af6e1ae, 0x5c23022d, 0x5da7b2b0, 0x5ed1491d, 0x6062ec43, 0x61611160,
    0x61e67e61, 0x636621f8, 0x67f121f0, 0x699742a3, 0x699c5f56, 0x6a316a22, 0x6a8735bd, 0x6a96623b, 0x6b6fa701,
    0x6c7f4353, 0x6cae4152, 0x6cfbb078, 0x6e5c71ba, 0x7005dd8a, 0x70506f9e, 0x73ae53ce, 0x744e13c9, 0x7513469e,
    0x751ea2a7, 0x75d58681, 0x760508c3, 0x7775f871, 0x7921251f, 0x795ed8f8, 0x7c37c2f1, 0x7dfc463d, 0x7e25b657,
    0x7e76b354, 0x7fdf4866, 0x803f481d, 0x80ce348b, 0x825f4775, 0x83223780, 0x8460af86, 0x849d8f6c, 0x8573e4d8,
    0x8586d4cc, 0x85b2dca0, 0x8812d501, 0x88234eac, 0x8b0af672, 0x8b2ef7fa, 0x8c07d56d, 0x8c65626c, 0x8d749f9e,
    0x8f2f58b4, 0x8fce027b, 0x91dbb895, 0x91ee1b86, 0x94c79fdb, 0x963bffda, 0x965c0165, 0x971af410, 0x97964059,
    0x980d39c6, 0x9ba84c4d, 0x9c12d5a6, 0x9deac9a0, 0x9f956f6b, 0x9fc88cfc, 0xa019c48e, 0xa1af0899, 0xa1bbbf05,
    0xa1e9b6fe, 0xa5b9cfae, 0xa7462a72, 0xa7ad315d, 0xa8317577, 0xae2ef9b8, 0xb06d3837, 0xb1d38e5e, 0xb34bbcbe,
    0xb671a413, 0xb760ded3, 0xb7b132b0, 0xb8c68750, 0xb9d93d23, 0xba5cfe4c, 0xbb090a23, 0xbdf442d7, 0xc18854f6,
    0xc2ec87f0, 0xc5560c30, 0xc5a69dfb, 0xc65730a6, 0xc6862171, 0xc76b9e5c, 0xc9f926df, 0xcd47ca5b, 0xcdf69981,
    0xce01f78c, 0xd19b3666, 0xd32a8c85, 0xd3e47d76, 0xd41a5348, 0xd6b9a116, 0xd7d6a5df, 0xda2166fe, 0xdbae467b,
    0xdcca5512, 0xdd283cf6, 0xdf01a9f0, 0xe2f7b4f0, 0xe7164cd4, 0xea43399f, 0xea8270ba, 0xebee95ab, 0xed79d2df,
    0xee13e167, 0xef783725, 0xf2318001, 0xf548095a, 0xf62fdaaa, 0xfb102c30, 0xfd66be76, 0xfe083d2f};

/* FNV-1a of all but carriage returns. */
static uint32_t checksum(const char *text) {
    uint32_t sum = 2166136261u;
    for (; *text; text++)
        if (*text != '\r') sum = (sum ^ (uint8_t)*text) * 16777619u;
    return sum;
}

author author_of(const buffer *source) {
    const char *text = after_byte_order_mark(text_of(source));
    if (starts_with(text, MADE_BY_SNUG " ")) return AUTHOR_THIS_VERSION;
    if (starts_with(text, MADE_BY_ANY_SNUG)) return AUTHOR_ANOTHER_VERSION;
    uint32_t sum = checksum(text);
    for (size_t i = 0; i < COUNT_OF(unmarked_sources); i++)
        if (unmarked_sources[i] == sum) return AUTHOR_ANOTHER_VERSION;
    return AUTHOR_OTHER;
}

bool is_source(const char *path) {
    return has_extension(path, C_EXTENSIONS " .s .asm .ld .py .ipynb .rs .sh .cmake .mk") ||
           !strcmp(file_name_of(path), "Makefile") || !strcmp(file_name_of(path), "CMakeLists.txt");
}

bool has_tflite_identifier(const buffer *bytes) {
    return bytes->size >= TFLITE_HEADER_BYTES && !memcmp(bytes->data + 4, "TFL3", 4);
}

bool is_model_file(const char *path) {
    FILE *file = open_file(path, "rb");
    if (!file) return false;
    char start[TFLITE_HEADER_BYTES];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return has_tflite_identifier(&(buffer){.data = start, .size = size});
}

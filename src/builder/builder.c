#include "builder/builder.h"

snug_status(snug_builder_fail)(snug_builder *builder, snug_status status, const char *format, ...) {
    if (builder->status != SNUG_OK) return builder->status;
    builder->status = snug_fail(builder->options->error, status, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    snug_append_list(builder->options->error, format, arguments);
    va_end(arguments);
    return status;
}

snug_status snug_out_of_arena(snug_builder *builder) {
    /* The loader words the message, since only it knows what the caller offered. */
    if (builder->status == SNUG_OK) builder->status = SNUG_ERROR_ARENA;
    return builder->status;
}

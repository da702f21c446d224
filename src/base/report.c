#include "base/report.h"

#include <stdbool.h>
#include <string.h>

/* False if the message is full. */
static bool put(char *message, size_t *length, char character) {
    bool fits = *length + 1 < SNUG_MESSAGE_BYTES;
    if (fits)
        message[(*length)++] = (char)(character >= ' ' && character <= '~' ? character : '?');
    else
        memset(message + *length - 3, '.', 3);
    message[*length] = 0;
    return fits;
}

static void put_number(char *message, size_t *length, size_t magnitude, bool negative) {
    if (negative) put(message, length, '-');
    size_t unit = 1;
    while (magnitude / unit >= 10) unit *= 10;
    for (; unit; unit /= 10) put(message, length, (char)('0' + magnitude / unit % 10));
}

void snug_append_list(snug_error *error, const char *format, va_list arguments) {
    if (!SNUG_HAS_MESSAGES || !error) return;
    char *message = error->message;
    size_t length = strlen(message);
    for (; *format; format++) {
        if (*format != '%' || !format[1]) {
            put(message, &length, *format);
        } else if (*++format == 's') {
            for (const char *text = va_arg(arguments, const char *); text && *text; text++)
                if (!put(message, &length, *text)) break;
        } else if (*format == 'd') {
            int value = va_arg(arguments, int);
            put_number(message, &length, value < 0 ? 0u - (unsigned)value : (unsigned)value, value < 0);
        } else if (*format == 'u') {
            put_number(message, &length, va_arg(arguments, unsigned), false);
        } else if (*format == 'z' && format[1] == 'u') {
            put_number(message, &length, va_arg(arguments, size_t), false);
            format++;
        } else if (*format == '%') {
            put(message, &length, '%');
        } else {
            /* The argument's size is unknown, so none after it can be read: show the rest as it is. */
            for (format--; *format; format++) put(message, &length, *format);
            return;
        }
    }
}

void(snug_append)(snug_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    snug_append_list(error, format, arguments);
    va_end(arguments);
}

snug_status(snug_fail)(snug_error *error, snug_status status, const char *format, ...) {
    if (error) *error = (snug_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    snug_append_list(error, format, arguments);
    va_end(arguments);
    return status;
}

const char *snug_status_text(snug_status status) {
    switch (status) {
    case SNUG_OK: return "ok";
    case SNUG_ERROR_ARGUMENT: return "invalid argument";
    case SNUG_ERROR_ALIGNMENT: return "the model is not 4-aligned";
    case SNUG_ERROR_NOT_A_MODEL: return "not a .tflite model";
    case SNUG_ERROR_MALFORMED: return "malformed model";
    case SNUG_ERROR_MISSING_OPERATOR: return "missing operator";
    case SNUG_ERROR_UNSUPPORTED: return "unsupported type or option";
    case SNUG_ERROR_DYNAMIC_SHAPE: return "a shape depends on data";
    case SNUG_ERROR_LIMIT: return "past a limit";
    case SNUG_ERROR_ARENA: return "the arena is too small";
    case SNUG_ERROR_BUDGET: return "no plan fits the budget";
    case SNUG_ERROR_PHASE: return "call made in the wrong phase";
    case SNUG_ERROR_LEAK: return "temporaries were not released";
    case SNUG_ERROR_KERNEL: return "a custom operator failed";
    case SNUG_ERROR_INDEX: return "an index is out of range";
    case SNUG_ERROR_DOMAIN: return "a value is outside the operator's domain";
    case SNUG_ERROR_LOOP_LIMIT: return "a WHILE ran past its iteration limit";
    case SNUG_ERROR_STREAM: return "a stream's hook is missing or failed";
    case SNUG_ERROR_OVERRUN: return "a kernel wrote outside its buffers";
    case SNUG_ERROR_NOT_READY: return "the model needs more input before it has a result";
    case SNUG_ERROR_PROCESSOR:
        return "the model was compiled for instructions that this processor lacks; compile it for `portable`";
    case SNUG_PAUSED: return "paused";
    case SNUG_ERROR_DISPLACED: return "another net took the head";
    case SNUG_ERROR_UNINITIALIZED: return "uninitialized buffer";
    case SNUG_ERROR_BUSY: return "in use by a request";
    case SNUG_STATUS_RESERVED: break;
    }
    return "unknown status";
}

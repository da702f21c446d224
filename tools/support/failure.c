#include "support/failure.h"

static _Thread_local const char *message = "";

void set_failure(const char *format, ...) {
    buffer text = {0};
    va_list values;
    va_start(values, format);
    append_text_list(&text, format, values);
    va_end(values);
    message = printable(text.data);
}

const char *failure_message(void) { return message; }

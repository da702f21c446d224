#include "running/decoding.h"

void add_note(const decoding *job, const char *format, ...) {
    if (job->frames->note.size) append_text(&job->frames->note, "; ");
    va_list values;
    va_start(values, format);
    append_text_list(&job->frames->note, format, values);
    va_end(values);
}

bool take_real(const decoding *job, const array *values, size_t *clipped) {
    *clipped = 0;
    if (!is_quantized(job->tensor)) return store_values(values, job->tensor, &job->frames->bytes);
    if (!quantize_values(values, job->tensor, &job->frames->bytes, clipped)) return false;
    add_note(job, "real values quantized to %s", snug_type_name(job->tensor->type));
    if (*clipped) add_note(job, "%zu of %zu were clipped", *clipped, values->count);
    return true;
}

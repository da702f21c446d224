#include "running/invoking.h"

#include <string.h>

bool invoke_from_reset(snug_net *net, const input_frames *frames, size_t output, buffer *results) {
    snug_tensor input = snug_input(net, 0), result = snug_output(net, output);
    *results = (buffer){0};
    snug_status status = snug_reset(net);
    if (status != SNUG_OK) return REFUSE("the state could not be reset: %s", snug_status_text(status));
    for (size_t frame = 0; frame < frames->count; frame++) {
        snug_hooks hooks = {.frame = frames->bytes.data + frame * input.bytes};
        if (input.data) memcpy(input.data, hooks.frame, input.bytes);
        snug_set_hooks(net, &hooks);
        status = snug_invoke(net);
        snug_set_hooks(net, NULL);
        if (status != SNUG_OK)
            return REFUSE("frame %zu failed at operator %d: %s", frame, snug_failed_operator(net),
                          snug_status_text(status));
        append(results, result.data, result.bytes);
    }
    return true;
}

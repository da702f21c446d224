#include "kernels/portable/panel.h"

#include <string.h>

void snug_copy_pieces(void *to, const void *from, uint32_t count, const snug_strides *strides) {
    const snug_strides step = *strides;
    uint8_t *out = to;
    const uint8_t *in = from;
    if (step.bytes == 1)
        for (size_t i = 0; i < count; i++) out[i * step.to_step] = in[i * step.from_step];
    else
        for (size_t i = 0; i < count; i++) memcpy(out + i * step.to_step, in + i * step.from_step, step.bytes);
}

void snug_open_panel(const snug_call *call, uint32_t value_bytes, snug_panel *panel) {
    const snug_panel_params *params = call->params;
    panel->params = params;
    panel->bias = snug_operand(call, SNUG_PANEL_BIAS);
    panel->scales = snug_operand(call, SNUG_PANEL_SCALES);
    panel->work = snug_operand(call, SNUG_PANEL_SCRATCH);
    panel->rows.depth = params->depth;
    panel->rows.step = params->depth * value_bytes >> (params->form == SNUG_FILTER_HALVED);
    panel->output_step = params->channels * value_bytes;
}

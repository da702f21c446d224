#include "ops/recurrent/lstm.h"

#include "backends/scalar/backend.h"

bool snug_scalar_lstm(snug_node *node, const snug_lstm_layer *lstm) {
    bool narrow = lstm->input.tensor.type == SNUG_INT8;
    snug_emit_lstm_blocks(node, lstm, narrow ? SNUG_KERNEL(snug_scalar_lstm_s8) : SNUG_KERNEL(snug_scalar_lstm_s16),
                          false, NULL);
    return true;
}

#include "backends/x86_avx2/kernels/lstm.h"

#include "backends/x86_avx2/backend.h"
#include "ops/recurrent/lstm.h"

bool snug_x86_avx2_lstm(snug_node *node, const snug_lstm_layer *lstm) {
    if (lstm->input.tensor.type != SNUG_INT8) return false;
    snug_emit_lstm_blocks(node, lstm, SNUG_X86_AVX2_KERNEL(snug_avx2_lstm_s8), false, NULL);
    return true;
}

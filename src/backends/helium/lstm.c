/* An LSTM. A zero point doubles the loop's multiplications, so it goes into the biases where tables are affordable. */
#include "backends/helium/kernels/lstm.h"

#include "backends/helium/backend.h"
#include "backends/helium/kernels/product.h"
#include "ops/recurrent/lstm.h"

bool snug_helium_lstm(snug_node *node, const snug_lstm_layer *lstm) {
    bool folds = lstm->shape.units % SNUG_HELIUM_GROUP == 0 && snug_lstm_affords_tables(node, lstm);
    snug_kernel_id kernel = folds                                  ? SNUG_HELIUM_KERNEL(snug_helium_lstm_folded_s8)
                            : lstm->input.tensor.type == SNUG_INT8 ? SNUG_HELIUM_KERNEL(snug_helium_lstm_s8)
                                                                   : SNUG_HELIUM_KERNEL(snug_helium_lstm_s16);
    snug_emit_lstm_blocks(node, lstm, kernel, folds, NULL);
    return true;
}

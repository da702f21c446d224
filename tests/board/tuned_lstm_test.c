/* The tuned LSTMs give the portable kernels' bytes, on random shapes and scales. */
#include "tuned_lstm.h"

int main(void) { return count_lstm_failures(SNUG_INT8, 80) + count_lstm_failures(SNUG_INT16, 30) != 0; }

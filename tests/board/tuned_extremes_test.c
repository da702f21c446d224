/* At the edges of what is valid, the tuned kernels give the portable kernels' bytes and stay inside their operands. */
#define TUNED_ROOM 2
#include "tuned_extremes.h"

int main(void) { return count_extreme_failures(TUNED_SCALE * 300) != 0; }

/* Layers that run by panels, or on an expanded filter, give the portable kernels' bytes, on random shapes. */
#include "tuned_panels.h"

int main(void) { return count_panel_failures(30) != 0; }

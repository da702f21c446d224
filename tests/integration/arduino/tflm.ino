#include <TensorFlowLite.h>

#define main sine_main
#include "sine_program.h"

void setup() { sine_main(); }
void loop() {}

/* Starts the model as `snug compile` wrote it. The generated code refers to `running_median` by name. */
#include "median.h"
#include "smooth.h"

#include <snug/kernel.h>
#include <stdio.h>

int main(void) {
    static _Alignas(16) uint8_t arena[MEDIAN_ARENA_BYTES];
    snug_error error;
    snug_net *net;
    if (snug_start_with(&median_program, &(snug_options){.error = &error}, arena, sizeof arena, &net) != SNUG_OK) {
        puts(error.message);
        return 1;
    }
    return smooth_readings(net) != SNUG_OK;
}

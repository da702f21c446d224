/* Loads the model named on the command line, with the custom operator registered. */
#include "running_median.h"
#include "smooth.h"

#include <stdio.h>

int main(int argc, char **argv) {
    static _Alignas(16) uint8_t model[2048], arena[2048];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        puts("usage: loaded MODEL.tflite");
        return 1;
    }
    size_t model_bytes = fread(model, 1, sizeof model, file);
    (void)fclose(file);

    const snug_custom_operator *const operators[] = {&running_median};
    snug_error error;
    snug_options options = {.error = &error, .custom_operators = operators, .custom_operator_count = 1};
    snug_net *net;
    if (snug_load(model, model_bytes, &options, arena, sizeof arena, &net) != SNUG_OK) {
        puts(error.message);
        return 1;
    }
    return smooth_readings(net) != SNUG_OK;
}

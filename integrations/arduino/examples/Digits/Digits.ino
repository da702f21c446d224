#include <snug.h>

#include "digits_model.h"
#include "seven.h"

// `snug inspect` lists a model's operators, and `snug plan` gives the exact arena for a processor.
static const snug_operator *const operators[] = {&snug_op_conv_2d, &snug_op_max_pool_2d, &snug_op_reshape,
                                                 &snug_op_fully_connected, &snug_op_softmax};
alignas(16) static uint8_t arena[5 * 1024];
static snug_net *net;

void setup() {
    Serial.begin(115200);
    while (!Serial) {
    }
    snug_error error;
    snug_options options = {};
    options.error = &error;
    if (snug_load_with(operators, sizeof operators / sizeof operators[0], digits_tflite, sizeof digits_tflite, &options,
                       arena, sizeof arena, &net) != SNUG_OK)
        Serial.println(error.message);
}

void loop() {
    if (!net) return;
    draw_seven(static_cast<int8_t *>(snug_input(net, 0).data));
    snug_status status = snug_invoke(net);
    if (status == SNUG_OK) {
        Serial.print("It is a ");
        Serial.println(likeliest_digit(static_cast<const int8_t *>(snug_output(net, 0).data)));
    } else {
        Serial.println(snug_status_text(status));
    }
    delay(1000);
}

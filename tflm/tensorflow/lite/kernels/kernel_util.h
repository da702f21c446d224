#include "tensorflow/lite/micro/micro_utils.h"

#include "tensorflow/lite/kernels/internal/compatibility.h"

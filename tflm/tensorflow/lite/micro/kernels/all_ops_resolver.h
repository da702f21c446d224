#include "tensorflow/lite/micro/all_ops_resolver.h"

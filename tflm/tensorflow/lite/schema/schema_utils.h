#include "tensorflow/lite/schema/schema_generated.h"

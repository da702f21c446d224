/* The version of the .tflite format that is read. */
#ifndef SNUG_TFLM_VERSION_H
#define SNUG_TFLM_VERSION_H

#define TFLITE_SCHEMA_VERSION (3)

#endif

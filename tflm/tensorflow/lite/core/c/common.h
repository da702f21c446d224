/* TFLM's statuses, types and tensors. Valid as C and as C++. */
#ifndef SNUG_TFLM_CORE_C_COMMON_H
#define SNUG_TFLM_CORE_C_COMMON_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum TfLiteStatus {
    kTfLiteOk,
    kTfLiteError,
    kTfLiteDelegateError,
    kTfLiteApplicationError,
    kTfLiteDelegateDataNotFound,
    kTfLiteDelegateDataWriteError,
    kTfLiteDelegateDataReadError,
    kTfLiteUnresolvedOps,
    kTfLiteCancelled,
    kTfLiteAbort = 15 /* a CIRCULAR_BUFFER ended the invoke early, to wait for more input */
} TfLiteStatus;

#define TF_LITE_ENSURE_STATUS(call)                         \
    do {                                                    \
        const TfLiteStatus snug_ensured = (call);           \
        if (snug_ensured != kTfLiteOk) return snug_ensured; \
    } while (0)

/* clang-format off */
#define SNUG_TFLM_TYPES(X) \
    X(NoType, NOTYPE) X(Float32, FLOAT32) X(Int32, INT32) X(UInt8, UINT8) X(Int64, INT64) X(String, STRING) \
    X(Bool, BOOL) X(Int16, INT16) X(Complex64, COMPLEX64) X(Int8, INT8) X(Float16, FLOAT16) X(Float64, FLOAT64) \
    X(Complex128, COMPLEX128) X(UInt64, UINT64) X(Resource, RESOURCE) X(Variant, VARIANT) X(UInt32, UINT32) \
    X(UInt16, UINT16) X(Int4, INT4) X(BFloat16, BFLOAT16)
/* clang-format on */

#define SNUG_TFLM_ROW(name, text) kTfLite##name,
typedef enum TfLiteType { SNUG_TFLM_TYPES(SNUG_TFLM_ROW) } TfLiteType;
#undef SNUG_TFLM_ROW

static inline const char *TfLiteTypeGetName(TfLiteType type) {
#define SNUG_TFLM_ROW(name, text) #text,
    static const char *const names[] = {SNUG_TFLM_TYPES(SNUG_TFLM_ROW)};
#undef SNUG_TFLM_ROW
    return (size_t)type < sizeof names / sizeof *names ? names[type] : "Unknown type";
}

typedef struct TfLiteIntArray {
    int size;
    __extension__ int data[];
} TfLiteIntArray;

typedef struct TfLiteFloatArray {
    int size;
    __extension__ float data[];
} TfLiteFloatArray;

typedef struct TfLiteQuantizationParams {
    float scale;
    int32_t zero_point;
} TfLiteQuantizationParams;

typedef enum TfLiteQuantizationType { kTfLiteNoQuantization, kTfLiteAffineQuantization } TfLiteQuantizationType;

typedef struct TfLiteAffineQuantization {
    TfLiteFloatArray *scale;
    TfLiteIntArray *zero_point;
    int32_t quantized_dimension;
} TfLiteAffineQuantization;

typedef struct TfLiteQuantization {
    TfLiteQuantizationType type;
    void *params; /* a TfLiteAffineQuantization, or NULL */
} TfLiteQuantization;

typedef struct TfLiteFloat16 {
    uint16_t data;
} TfLiteFloat16;

typedef union TfLitePtrUnion {
    void *data;
    char *raw;
    const char *raw_const;
    bool *b;
    int8_t *int8;
    uint8_t *uint8;
    int16_t *i16;
    uint16_t *ui16;
    int32_t *i32;
    uint32_t *u32;
    int64_t *i64;
    uint64_t *u64;
    TfLiteFloat16 *f16;
    float *f;
    double *f64;
} TfLitePtrUnion;

typedef enum TfLiteAllocationType { kTfLiteMemNone, kTfLiteMmapRo, kTfLiteArenaRw } TfLiteAllocationType;

typedef struct TfLiteTensor {
    TfLitePtrUnion data;
    TfLiteIntArray *dims;
    const char *name;
    size_t bytes;
    TfLiteQuantization quantization;
    TfLiteQuantizationParams params;
    TfLiteType type;
    TfLiteAllocationType allocation_type;
    bool is_variable;
} TfLiteTensor;

typedef TfLiteTensor TfLiteEvalTensor;

/* Only a kernel has a use for these, so they stay incomplete, and naming the second says why. */
typedef struct TfLiteContext TfLiteContext;
typedef struct snug_does_not_run_custom_kernels_written_for_tflm TfLiteNode
    __attribute__((deprecated("Snug does not run custom kernels written for TFLM: see its docs/custom-operators.md")));

#endif

/* How Snug's calls report success and failure. */
#ifndef SNUG_STATUS_H
#define SNUG_STATUS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are stable; later releases may add more. */
typedef enum snug_status {
    SNUG_OK = 0,
    SNUG_ERROR_ARGUMENT = 1,         /* the caller passed something that the call's contract forbids */
    SNUG_ERROR_ALIGNMENT = 2,        /* the model does not start on a 4-byte boundary */
    SNUG_ERROR_NOT_A_MODEL = 3,      /* the bytes are not a .tflite file */
    SNUG_ERROR_MALFORMED = 4,        /* a .tflite file that is damaged or contradicts itself */
    SNUG_ERROR_MISSING_OPERATOR = 5, /* operators that Snug lacks, or that were not listed */
    SNUG_ERROR_UNSUPPORTED = 6,      /* a valid type or option that an operator does not take */
    SNUG_ERROR_DYNAMIC_SHAPE = 7,    /* a shape depends on the values of an input */
    SNUG_ERROR_LIMIT = 8,            /* past one of Snug's stated limits */
    SNUG_ERROR_ARENA = 9,            /* the arena is too small */
    SNUG_ERROR_BUDGET = 10,          /* no plan fits the budget */
    SNUG_ERROR_PHASE = 11,           /* a kernel context call in a phase that forbids it */
    SNUG_ERROR_LEAK = 12,            /* temporaries were not released */
    SNUG_ERROR_KERNEL = 13,          /* a custom operator failed */
    SNUG_ERROR_INDEX = 14,           /* an index supplied at run time is out of range */
    SNUG_ERROR_DOMAIN = 15,          /* a value that the operator is undefined for, such as an integer divisor of 0 */
    SNUG_ERROR_LOOP_LIMIT = 16,      /* a WHILE ran past its iteration limit */
    SNUG_ERROR_STREAM = 17,          /* a stream or a camera has no hook, or its hook failed */
    SNUG_ERROR_OVERRUN = 18,         /* a kernel under test wrote outside its buffers */
    SNUG_ERROR_NOT_READY = 19,       /* no fault: a CIRCULAR_BUFFER ended the invoke early, to wait for more input */
    SNUG_ERROR_PROCESSOR = 20,       /* the program was compiled for instructions that this processor lacks */
    SNUG_PAUSED = 21,                /* no failure: snug_invoke_rows has more to do */
    SNUG_ERROR_DISPLACED = 22,       /* another net has used the shared head since this one did */
    SNUG_ERROR_UNINITIALIZED = 23,   /* a managed buffer holds nothing to read */
    SNUG_ERROR_BUSY = 24,            /* a managed buffer or a net is in use by a request */
    SNUG_STATUS_RESERVED = 0x7fff    /* never returned; fixes the type's size across releases */
} snug_status;

/* A short fixed description, never NULL. */
const char *snug_status_text(snug_status status);

enum { SNUG_MESSAGE_BYTES = 240 };

/* The detail behind a failure. */
typedef struct snug_error {
    snug_status status;
    /* With SNUG_ERROR_ARENA, the arena to offer; with SNUG_ERROR_BUDGET, the least budget that can be met. */
    size_t needed_bytes;
    /* Set when the arena was too small even to plan in, so that more than `needed_bytes` may be needed. */
    int needed_is_lower_bound;
    char message[SNUG_MESSAGE_BYTES]; /* one line of printable ASCII that names the cause */
} snug_error;

#ifdef __cplusplus
}
#endif
#endif

/* Managed buffers, and requests that bind them or plain memory to a net's external tensors (sharing.h). Nothing is
 * copied: one model writes a buffer, and the next reads it there.
 *
 * With lock hooks, any thread may make any call that takes a tracker. Every `error` may be NULL. */
#ifndef SNUG_BUFFERS_H
#define SNUG_BUFFERS_H

#include <snug/sharing.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snug_tracker snug_tracker;

/* Names a buffer. 0 never does, and neither does a freed buffer's token ever again. */
typedef uint64_t snug_token;

/* Each may be NULL, but `lock` and `unlock` go together. */
typedef struct snug_tracker_hooks {
    void *user;
    void (*lock)(void *user);
    void (*unlock)(void *user);
    /* Gives back a freed buffer's memory, once no request is using it. It is called without the lock. */
    void (*release)(void *user, void *memory);
} snug_tracker_hooks;

/* The 16-aligned memory for a tracker of so many buffers at a time, and for one buffer. */
#define SNUG_TRACKER_BYTES(buffers) (64 + 16 * (size_t)(buffers))
#define SNUG_BUFFER_BYTES(data_bytes, roles) (96 + ((size_t)(data_bytes) + 15) / 16 * 16 + 16 * (size_t)(roles))

/* The tracker lives in `memory`, and needs no destroying. `hooks` may be NULL, and is copied. */
snug_status snug_tracker_create(void *memory, size_t bytes, const snug_tracker_hooks *hooks, snug_tracker **tracker);

/* A shape that may say less than all: a rank of 0 is unknown, and so is an extent of 0. Two merge if they agree in
 * all that both know. A scalar's buffer takes no shape but the unknown one. */
typedef struct snug_extents {
    int32_t rank;
    const int32_t *dims;
} snug_extents;

typedef enum snug_direction { SNUG_INPUT = 0, SNUG_OUTPUT = 1 } snug_direction;

typedef struct snug_role {
    const snug_net *net;
    size_t position;
    snug_direction direction;
    float frequency; /* how often it will be used so, in (0, 1]; by default 1. It is checked, but changes nothing */
} snug_role;

typedef struct snug_buffer_descriptor {
    /* At least one, and none twice. Their tensors must agree in type and quantization, and their shapes must merge. */
    const snug_role *roles;
    size_t role_count;
    snug_extents shape; /* merges with theirs */
} snug_buffer_descriptor;

/* Makes an uninitialized buffer in `memory`, which is its own until it is released. A full tracker or too little
 * memory is SNUG_ERROR_ARENA, the latter with `needed_bytes`; an empty tensor is SNUG_ERROR_UNSUPPORTED. */
snug_status snug_buffer_create(snug_tracker *tracker, const snug_buffer_descriptor *descriptor, void *memory,
                               size_t bytes, snug_token *token, snug_error *error);

/* The token is void at once. The memory is released now, or when the last request that uses it ends. */
snug_status snug_buffer_free(snug_tracker *tracker, snug_token token);

typedef struct snug_buffer_info {
    size_t bytes;
    snug_type type;
    float scale;
    int32_t zero_point;
    int32_t rank;
    int32_t dims[SNUG_MAX_RANK];
    bool initialized;
} snug_buffer_info;

snug_status snug_buffer_describe(snug_tracker *tracker, snug_token token, snug_buffer_info *info);

/* Merges a shape into the buffer's; a conflict changes nothing. A net's shapes are complete, so a buffer's is too. */
snug_status snug_buffer_update_shape(snug_tracker *tracker, snug_token token, snug_extents shape);

/* Copies exactly the buffer's bytes in, which initializes it. `shape` may be NULL, and otherwise is complete.
 * A failure leaves it uninitialized, except SNUG_ERROR_BUSY, which means that a request is using it. */
snug_status snug_buffer_write(snug_tracker *tracker, snug_token token, const void *data, size_t bytes,
                              const snug_extents *shape);

/* Copies exactly the buffer's bytes out, or is SNUG_ERROR_UNINITIALIZED. */
snug_status snug_buffer_read(snug_tracker *tracker, snug_token token, void *data, size_t bytes);

/* A managed buffer, or plain memory of exactly the tensor's size, or neither for a tensor that is not external.
 * Plain memory is aligned to 4 bytes and to its elements, or to 16 if the net was given custom operators. */
typedef struct snug_argument {
    snug_token token;
    void *memory; /* only read, for an input */
    size_t bytes;
    snug_extents shape; /* merges with the tensor's */
} snug_argument;

typedef struct snug_request {
    snug_tracker *tracker; /* may be NULL without tokens */
    /* By position; those past the count are omitted. */
    const snug_argument *inputs;
    size_t input_count;
    const snug_argument *outputs;
    size_t output_count;
} snug_request;

/* Binds every external tensor for one invoke, whole or by rows, or fails and changes nothing. The request is not kept.
 * Inputs may share memory, and are never written. An output shares none, and no argument lies in the net's arena.
 * Output buffers are uninitialized from now until that invoke succeeds; snug_cancel gives it up.
 * Without a request, invoking a net that has external tensors is SNUG_ERROR_ARGUMENT. */
snug_status snug_bind_request(snug_net *net, const snug_request *request, snug_error *error);

/* Makes a state output the next request's state input, by swapping the two arguments. Two managed buffers must each
 * have both roles. */
void snug_feed_back(snug_argument *output, snug_argument *input);

#ifdef __cplusplus
}
#endif
#endif

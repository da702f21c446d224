/* The items of the builder's own lists. They are fixed-width and small, because on a device they count towards the
 * arena. */
#ifndef SNUG_BUILDER_RECORDS_H
#define SNUG_BUILDER_RECORDS_H

#include "builder/node.h"
#include "runtime/program.h"

enum { SNUG_UNBOUND, SNUG_BOUND, SNUG_DEFERRED, SNUG_COMPRESSED };

/* What one tensor of a subgraph stands for. */
typedef struct snug_binding {
    union {
        snug_ref ref; /* SNUG_BOUND */
        struct {
            uint32_t axis : 4;   /* 1 + the axis of which only a part is to be made, or 0 for all of the tensor */
            uint32_t first : 27; /* that part's first index; `shape` has its extent */
            uint32_t right_is_swapped : 1; /* for the producer's field of that name */
        } planned; /* SNUG_UNBOUND: what rewrites have decided about the node that is to make it */
        struct {
            uint16_t producer; /* the position of the operator whose work is left to the readers */
            uint16_t note;     /* where its note starts in the list of them, if it has one */
        } deferred;
        struct {
            uint16_t decoder; /* the position of its TFLM_DECODE, or SNUG_NONE if COMPRESSION_METADATA lists it */
            uint16_t entry;   /* which of that operator's outputs, or of that list's entries, it is */
        } compressed;
    };
    uint16_t shape; /* 1 + its index in the list of shapes, or 0 if the declared one holds */
    uint8_t kind : 2;
    uint8_t reads : 6; /* by operators that are needed, up to SNUG_MANY_READS */
    uint8_t demands;   /* the flags below, and the SNUG_ABSORBS_ flags that some consumer lacks */
} snug_binding;
enum { SNUG_MANY_READS = 63 }; /* also stands for a tensor that is seen outside its subgraph */
enum { SNUG_ABSORBS_ALL = SNUG_ABSORBS_PADDING | SNUG_ABSORBS_ENCODING | SNUG_ABSORBS_SLICING | SNUG_ABSORBS_HALVES };
enum { SNUG_NEEDED = 16, SNUG_READ_AS_CONSTANT = 32, SNUG_AT_BOUNDARY = 64 };
enum { SNUG_PRODUCER_CUT = 128 }; /* the operator that makes it lies outside the edges that the caller chose */

typedef struct snug_state_block {
    snug_state_record record;
    uint32_t token; /* the empty value that the last step to touch it wrote, or SNUG_NONE */
} snug_state_block;

typedef struct snug_shared_bytes {
    snug_ref source; /* in the model; SNUG_ABSENT for a table that is shared by contents */
    snug_ref table;
    uint32_t bytes;
} snug_shared_bytes;

/* A resource variable. */
typedef struct snug_resource {
    uint32_t container_at, name_at; /* in the model; 0 for none */
    snug_ref state;                 /* SNUG_ABSENT until it is first used */
    uint32_t bytes;
    float scale; /* 0 until it holds something other than zeros */
    int32_t zero_point;
    uint16_t type;
    uint16_t join_at; /* between the read and the assignment of a delay line (rewrite/delay_line.c); otherwise 0 */
} snug_resource;

typedef union snug_kernel_slot {
    snug_kernel *run;
    uint32_t same_size_everywhere[2];
} snug_kernel_slot;

#endif

/* Shares a struct's layout between C and assembly. A header that assembly includes keeps its C under
 * `#ifndef __ASSEMBLER__`, and ends with a line for each field that the assembly uses:
 *
 *     SNUG_FIELD(snug_example, count, 4, 2);    the field's offset and size, with 32-bit pointers
 *     SNUG_SIZE(snug_example, 8);               if the assembly steps over the struct
 *
 * C asserts these numbers. Assembly gets the symbols `snug_example.count` and `snug_example.size`. */
#ifndef SNUG_KERNELS_LAYOUT_H
#define SNUG_KERNELS_LAYOUT_H

#ifdef __ASSEMBLER__
/* clang-format off */
#define SNUG_FIELD(type, field, offset, bytes) .equ type.field, offset
#define SNUG_SIZE(type, bytes) .equ type.size, bytes
/* clang-format on */
#else
#include <stddef.h>

/* NOLINTBEGIN(bugprone-sizeof-expression): a field may be a pointer */
#define SNUG_FIELD(type, field, offset, bytes)                                                                        \
    _Static_assert(sizeof(void *) != 4 || (offsetof(type, field) == (offset) && sizeof((type *)0)->field == (bytes)), \
                   "assembly relies on the place and size of " #type "." #field)
/* NOLINTEND(bugprone-sizeof-expression) */
#define SNUG_SIZE(type, bytes) \
    _Static_assert(sizeof(void *) != 4 || sizeof(type) == (bytes), "assembly relies on the size of " #type)
#endif

#endif

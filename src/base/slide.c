#include "base/slide.h"

/* The bytes being moved belong to objects of every type. */
#if defined(__GNUC__)
#define SNUG_MAY_ALIAS __attribute__((may_alias))
#else
#define SNUG_MAY_ALIAS
#endif

typedef struct SNUG_MAY_ALIAS slide_block {
    uint32_t words[4];
} slide_block;

void snug_slide(void *to, const void *from, uint32_t bytes) {
    slide_block *target = to;
    const slide_block *source = from;
    if (target == source) return;
    /* A step that is not known at compile time keeps compilers from turning the loop back into memmove. */
    int32_t step = (uintptr_t)target < (uintptr_t)source ? 1 : -1, count = (int32_t)(bytes / sizeof *target);
    for (int32_t at = step > 0 ? 0 : count - 1; count; count--, at += step) target[at] = source[at];
}

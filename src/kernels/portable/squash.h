/* Float activations: the logistic function, and any that a recurrent layer may have fused. */
#ifndef SNUG_KERNELS_PORTABLE_SQUASH_H
#define SNUG_KERNELS_PORTABLE_SQUASH_H

#include "kernels/fixed.h"
#include <math.h>

enum { SNUG_SQUASH_CLAMP, SNUG_SQUASH_TANH, SNUG_SQUASH_SIGN_BIT };

typedef struct snug_squash {
    float min, max; /* for a clamp */
    uint32_t kind;
} snug_squash;

static inline float snug_apply_squash(const snug_squash *squash, float x) {
    if (squash->kind == SNUG_SQUASH_TANH) return tanhf(x);
    if (squash->kind == SNUG_SQUASH_SIGN_BIT) return signbit(x) ? 1.0f : 0.0f;
    return snug_clamp_real(x, squash->min, squash->max);
}

static inline float snug_real_logistic(float x) { return 1 / (1 + expf(-x)); }

#endif

/* Whether the compiler's target can run these kernels. On other targets their sources compile to nothing. A firmware
 * defines SNUG_NO_ARM_EXTENSIONS to do without them for a reason that its flags do not show. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_TARGET_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_TARGET_H

/* The kernels load words from any address. Before version 19, clang for bare metal says that this is allowed only if it
 * is given -munaligned-access, so its silence tells nothing. */
#if defined(__ARM_FEATURE_UNALIGNED)
#define SNUG_DSP_UNALIGNED 1
#elif defined(__clang__) && !defined(__ARMCC_VERSION) && !defined(__linux__)
#define SNUG_DSP_UNALIGNED (__clang_major__ < 19)
#else
#define SNUG_DSP_UNALIGNED 0
#endif

#if defined(__ARM_FEATURE_DSP) && defined(__ARM_FEATURE_IDIV) && defined(__thumb2__) && defined(__GNUC__) && \
    defined(__ELF__) && SNUG_DSP_UNALIGNED && !defined(SNUG_NO_ARM_EXTENSIONS)
#define SNUG_HAVE_ARM_DSP 1
#else
#define SNUG_HAVE_ARM_DSP 0
#endif

/* What to do about a model that was compiled for kernels that this build lacks. */
#if SNUG_HAVE_ARM_DSP
#define SNUG_DSP_ADVICE "these flags give no Helium: compile it with --target cortex-m4"
#elif defined(__ARM_FEATURE_DSP) && !SNUG_DSP_UNALIGNED
#define SNUG_DSP_ADVICE "these flags forbid unaligned access: compile it with --target cortex-m0"
#elif defined(__arm__)
#define SNUG_DSP_ADVICE "these flags do not allow its kernels: check -mcpu, or compile it with --target cortex-m0"
#elif defined(__riscv) && __riscv_xlen == 32
#define SNUG_DSP_ADVICE "this compiler is for RISC-V: compile it with --target rv32"
#elif defined(__XTENSA__)
#define SNUG_DSP_ADVICE "this compiler is for Xtensa: compile it with --target xtensa"
#else
#define SNUG_DSP_ADVICE "this compiler is for another processor: compile it with --target portable"
#endif

/* The kernels use every register, and no macro tells that a flag such as -ffixed-r9 has reserved one. So this asks the
 * compiler for three of r8 to r11. It gives r11 only for want of another, and then `statement` is assembled. */
#define SNUG_DSP_IF_REGISTER_RESERVED(statement, result)                                            \
    int first, second, third;                                                                       \
    __asm__ volatile(".irp given, %1, %2, %3\n.irp last, r11, fp\n.ifc \\given, \\last\n" statement \
                     "\n.endif\n.endr\n.endr"                                                       \
                     : "+l"(result), "=h"(first), "=h"(second), "=h"(third)                         \
                     :                                                                              \
                     : "r12", "lr")

/* Stops the build of a compiled model that cannot run. It defines `function`, which is never called. */
#if SNUG_HAVE_ARM_DSP
#define SNUG_DSP_REQUIRE(have, function, target)                                                                     \
    __attribute__((used)) static void function(int unused) {                                                         \
        SNUG_DSP_IF_REGISTER_RESERVED(".error \"this model was compiled for " target ", but these flags reserve r9 " \
                                      "or another register: compile it with --target cortex-m0\"",                   \
                                      unused);                                                                       \
    }                                                                                                                \
    _Static_assert(have, "this model was compiled for " target ", but " SNUG_DSP_ADVICE)
#else
#define SNUG_DSP_REQUIRE(have, function, target) \
    _Static_assert(have, "this model was compiled for " target ", but " SNUG_DSP_ADVICE)
#endif

#define SNUG_REQUIRE_ARM_DSP(function, target) SNUG_DSP_REQUIRE(SNUG_HAVE_ARM_DSP, function, target)

#endif

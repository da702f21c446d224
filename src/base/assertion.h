/* Checks of Snug's own invariants. They never stand in for a check of a model or of a caller's arguments.
 *
 * They compile to nothing unless SNUG_ASSERT_FAILED names a function of no arguments that does not return, as in
 * -DSNUG_ASSERT_FAILED=__builtin_trap. The sanitized and fuzzing builds have them. */
#ifndef SNUG_BASE_ASSERTION_H
#define SNUG_BASE_ASSERTION_H

#ifdef SNUG_ASSERT_FAILED
#define SNUG_ASSERT(condition) ((condition) ? (void)0 : SNUG_ASSERT_FAILED())
#else
#define SNUG_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif

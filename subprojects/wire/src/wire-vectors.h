/* The instructions that are chosen at run time. */

#pragma once

#ifdef __x86_64__

#include <immintrin.h>
#include <stdbool.h>

#define WIRE_VECTOR_TARGET __attribute__ ((target ("avx2,bmi,bmi2")))

/* Before Zen 3, AMD's pext is slower than plain shifts. */
static inline bool
wire_has_vectors (void)
{
  return __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi") &&
         __builtin_cpu_supports ("bmi2") && !__builtin_cpu_is ("amdfam15h") &&
         !__builtin_cpu_is ("amdfam17h");
}

#endif

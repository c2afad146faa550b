#pragma once

#include <glib.h>

/* Returns a number below @limit, from Knuth's MMIX generator, which takes no lock. */
static inline gssize
wk_next_pivot (guint64 *state, gssize limit)
{
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (gssize) ((*state >> 32) % (guint64) limit);
}

/* Defines @name (values, count, rank) for a type of numbers. It puts at @rank what a sort would,
 * with nothing greater before it or less after it. Random pivots keep it linear in any order. */
#define WK_DEFINE_QUICKSELECT(name, Type)                                                          \
  static void name (Type values[], gssize count, gssize rank)                                      \
  {                                                                                                \
    guint64 state = (guint64) count;                                                               \
                                                                                                   \
    for (gssize low = 0, high = count - 1; low < high;)                                            \
      {                                                                                            \
        const Type pivot = values[low + wk_next_pivot (&state, high - low + 1)];                   \
        gssize left = low;                                                                         \
        gssize right = high;                                                                       \
                                                                                                   \
        while (left <= right)                                                                      \
          {                                                                                        \
            while (values[left] < pivot)                                                           \
              left++;                                                                              \
            while (values[right] > pivot)                                                          \
              right--;                                                                             \
            if (left <= right)                                                                     \
              {                                                                                    \
                const Type swapped = values[left];                                                 \
                                                                                                   \
                values[left++] = values[right];                                                    \
                values[right--] = swapped;                                                         \
              }                                                                                    \
          }                                                                                        \
        if (right < rank)                                                                          \
          low = left;                                                                              \
        if (rank < left)                                                                           \
          high = right;                                                                            \
      }                                                                                            \
  }

/* What a search holds, and its sets of bits. */

#pragma once

#include <string.h>

#include "wk-bulk.h"
#include "wk-search.h"

#define WK_WORD_BITS 64
#define WK_BLOCK_WORDS 8
#define WK_CHECK_PERIOD 65536 /* strings or rows between looks at the cancellable */

struct WkSearch
{
  WkTrace *trace;
  WkPattern *pattern;
  WkSearchScope scopes;
  gboolean names_keys; /* the pattern is matched against an argument's key too */

  guint64 *strings; /* a bit for each WkStringId */
  guint64 *threads;
  guint64 *processes;
  GArray *owners; /* (element-type WkSelection): the matching processes, then threads */
  guint64 *rows;  /* a bit for each WkRow */

  /* From wk_search_finish (). */
  guint32 *ranks; /* for each block of .rows, how many bits are set before it */
  guint32 n_rows; /* that match */
  guint64 *tracks;
  GPtrArray *lanes; /* (element-type WkLane): those with a match */
  WkSearchMarks marks;
};

static inline guint32
wk_bits_count_blocks (guint32 n_bits)
{
  return n_bits / (WK_WORD_BITS * WK_BLOCK_WORDS) + 1;
}

static inline gsize
wk_bits_count_words (guint32 n_bits)
{
  return (gsize) wk_bits_count_blocks (n_bits) * WK_BLOCK_WORDS;
}

/* Returns a bulk block. */
static inline guint64 *
wk_bits_new (guint32 n_bits)
{
  return wk_bulk_new0 (guint64, wk_bits_count_words (n_bits));
}

static inline guint64 *
wk_bits_copy (guint64 *to, const guint64 *from, guint32 n_bits)
{
  return memcpy (to, from, wk_bits_count_words (n_bits) * sizeof *to);
}

static inline void
wk_bits_set (guint64 *bits, guint32 index)
{
  bits[index / WK_WORD_BITS] |= (guint64) 1 << (index % WK_WORD_BITS);
}

static inline gboolean
wk_bits_get (const guint64 *bits, guint32 n_bits, guint32 index)
{
  return index < n_bits && (bits[index / WK_WORD_BITS] >> (index % WK_WORD_BITS) & 1) != 0;
}

/* Returns the first set bit from @first on, or @end if none is below that. */
static inline guint32
wk_bits_next (const guint64 *bits, guint32 first, guint32 end)
{
  for (guint64 at = first; at < end; at += WK_WORD_BITS - at % WK_WORD_BITS)
    {
      const guint64 rest = bits[at / WK_WORD_BITS] >> (at % WK_WORD_BITS);

      if (rest != 0)
        return (guint32) MIN (at + (guint64) __builtin_ctzll (rest), end);
    }
  return end;
}

/* Returns the last set bit below @end, or WK_NONE if there is none from @first on. */
static inline guint32
wk_bits_previous (const guint64 *bits, guint32 first, guint32 end)
{
  for (guint32 at = end; at > first; at -= (at - 1) % WK_WORD_BITS + 1)
    {
      const guint64 rest = bits[(at - 1) / WK_WORD_BITS] << (-at % WK_WORD_BITS);
      const guint32 last = rest != 0 ? at - 1 - (guint32) __builtin_clzll (rest) : WK_NONE;

      if (last != WK_NONE)
        return last >= first ? last : WK_NONE;
    }
  return WK_NONE;
}

/* Returns a search with the same bits, to which rows can be added before it is finished. */
WkSearch *wk_search_copy (const WkSearch *search);
void wk_search_finish (WkSearch *search);

/* Returns how many matches have a row number below @row. */
guint32 wk_search_rank (const WkSearch *search, WkRow row);

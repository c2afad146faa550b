/* A column of 64-bit values that is kept narrow, and still read at any place in two loads.
 *
 * Neighbouring times and offsets share their high bytes. So each block of values has a head with
 * those bytes, and the body has only the bytes in which the block's values differ:
 *
 *   values  0x5a31_07c2  0x5a31_1e90  0x5a31_f004 …
 *   head    high 0x5a31_0000, width 2, where it starts in the body
 *   body    c2 07  90 1e  04 f0 …                                                                */

#pragma once

#include <string.h>

#include "wk-file-writer.h"

#define WK_NARROW_BLOCK 128

typedef struct
{
  guint64 high;
  guint64 offset : 56; /* of the eight bytes that end with the first value's */
  guint64 width : 8;   /* from 1 to 8 */
} WkNarrowHead;

/* It borrows its mappings, and any thread may read it. */
typedef struct
{
  const WkNarrowHead *heads;
  const guint8 *body;
} WkNarrowColumn;

/* Returns how many values a column's files hold. */
guint64 wk_narrow_count (const WkMapping *heads, const WkMapping *body);

static inline const guint8 *
wk_narrow_address (const WkNarrowColumn *column, guint64 index)
{
  const WkNarrowHead *head = &column->heads[index / WK_NARROW_BLOCK];

  return column->body + head->offset + index % WK_NARROW_BLOCK * head->width;
}

G_GNUC_PURE static inline guint64
wk_narrow_get (const WkNarrowColumn *column, guint64 index)
{
  const WkNarrowHead *head = &column->heads[index / WK_NARROW_BLOCK];
  guint64 word;

  memcpy (&word, wk_narrow_address (column, index), sizeof word);
  return head->high | GUINT64_FROM_LE (word) >> (64 - 8 * head->width);
}

/* ---- Writing ---- */

typedef struct
{
  guint64 values[WK_NARROW_BLOCK];
  gsize count;
  gsize n_flushed; /* of .values */
  WkFileWriter *heads;
  WkFileWriter *body;
} WkNarrowWriter;

/* Empties the two files, which it borrows. */
void wk_narrow_writer_init (WkNarrowWriter *writer, WkFileWriter *heads, WkFileWriter *body);

void wk_narrow_writer_end_block (WkNarrowWriter *writer);

/* Adds the @count values that were put in .values, after its first .count. */
G_ALWAYS_INLINE static inline void
wk_narrow_writer_advance (WkNarrowWriter *writer, gsize count)
{
  writer->count += count;
  if (G_UNLIKELY (writer->count == WK_NARROW_BLOCK))
    wk_narrow_writer_end_block (writer);
}

/* Hands all values to the files. Adding may go on; the block that it interrupts stays wide. */
void wk_narrow_writer_flush (WkNarrowWriter *writer);

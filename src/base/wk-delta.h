/* Packs items of one size by keeping only the bytes in which each differs from the one before. That
 * leaves a third to a half of what a load spills, and new page cache costs more than the packing.
 *
 * An item is a bit for each of its bytes, or pairs of bytes, and then those whose bits are set. The
 * first follows an item of zeroes. Sizes are multiples of 8, up to WK_DELTA_LARGEST_ITEM. */

#pragma once

#include "wk-file-writer.h"
#include "wk-radix.h"

#define WK_DELTA_LARGEST_ITEM 256

/* So many bytes after packed ones may be read. */
#define WK_DELTA_SLACK 64

typedef struct WkDeltaCode WkDeltaCode;

/* The fastest first. */
typedef enum
{
  WK_DELTA_AVX512,
  WK_DELTA_SSE4,
  WK_DELTA_PORTABLE,
  WK_N_DELTA_KINDS,
} WkDeltaKind;

/* Returns NULL if this processor cannot run it, or not on items of @size. */
const WkDeltaCode *wk_delta_code_of_kind (WkDeltaKind kind, gsize size);

/* The fastest code for items of @size on this processor. Unpack with the code that packed. */
const WkDeltaCode *wk_delta_code (gsize size);

/* Appends @count @items: those that the .item of @order number, or if that is NULL, the first. */
void wk_delta_append (const WkDeltaCode *code,
                      WkFileWriter *file,
                      const void *items,
                      gsize size,
                      const WkRadixKey *order,
                      gsize count);

/* As wk_file_writer_map (), with the slack. */
gboolean wk_delta_map (WkFileWriter *file, WkMapping *mapping, GError **error);

typedef struct
{
  const guint8 *next;
  const void *previous; /* the item that was unpacked last, borrowed; or NULL at the start */
  gsize size;
} WkDeltaReader;

/* Unpacks up to @count @items, and returns how many. It stops before one that starts with a gint64
 * above @last_key; that is left after the others, and will be unpacked again. */
gsize wk_delta_unpack (
    const WkDeltaCode *code, WkDeltaReader *reader, void *items, gsize count, gint64 last_key);

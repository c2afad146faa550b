/* The content that a trace was read from, in blocks, so that any event's bytes can be had again.
 * A plain file's blocks stay where they are, and the index keeps a hash to notice a change. Other
 * content cannot be read twice, so the index keeps each block as a zstd frame. */

#pragma once

#include "wk-trace-writer.h"

#define WK_BLOCK_SIZE ((gsize) 256 * 1024)

typedef struct
{
  guint64 offset; /* in the source, or in WK_TABLE_PACKED_BLOCKS */
  guint64 hash;
  guint32 size;
  guint32 packed_size; /* 0 if it is in the source */
} WkBlock;

/* An event's place, as wk_event_place () gives it. */
static inline guint64
wk_place (guint32 block, guint32 offset)
{
  return (guint64) block * WK_BLOCK_SIZE + offset;
}

/* ---- Writing ---- */

/* Prepares one block at a time. Packers work side by side. */
typedef struct WkBlockPacker WkBlockPacker;

WkBlockPacker *wk_block_packer_new (gboolean source_is_plain);
void wk_block_packer_free (WkBlockPacker *packer);
void wk_block_packer_pack (WkBlockPacker *packer, const char *bytes, gsize size, guint64 offset);

/* Appends the packed block. Blocks are appended in order. */
void wk_block_packer_write (WkBlockPacker *packer, WkTraceWriter *writer);

/* ---- Reading ---- */

guint32 wk_trace_n_blocks (const WkTrace *trace);

/* Reads a block into @buffer, which holds WK_BLOCK_SIZE. Returns its size, or -1. Any thread. */
gssize wk_trace_read_block (const WkTrace *trace, guint32 number, char *buffer, GError **error);

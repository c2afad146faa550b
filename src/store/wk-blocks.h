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

/* Whether the block is full, and another follows. */
gboolean wk_trace_block_is_continued (const WkTrace *trace, guint64 number);

/* The file that was loaded, whatever its path leads to by now; or -1. The trace keeps it open. */
int wk_trace_source_fd (const WkTrace *trace);

/* A block's hash vouches only for all of it, and reading that for each of many scattered events is
 * slow. So this notes which blocks of a plain source were found sound, and reads a few bytes of
 * such a block for as long as nothing has touched the file. One thread uses it. */
typedef struct WkGlimpser WkGlimpser;

/* Borrows @trace. */
WkGlimpser *wk_glimpser_new (const WkTrace *trace);
void wk_glimpser_free (WkGlimpser *glimpser);

/* Call it when wk_trace_read_block () has succeeded. */
void wk_glimpser_vouch (WkGlimpser *glimpser, guint32 number);

/* Reads up to @size bytes from @place, within its block. Returns how many; 0 if it cannot vouch. */
gsize wk_glimpser_read (const WkGlimpser *glimpser, guint64 place, char *buffer, gsize size);

#include "wk-blocks.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <zstd.h>

#include "wk-checksum.h"
#include "wk-error.h"

#define PACKING_LEVEL 1

struct WkBlockPacker
{
  WkBlock block;
  ZSTD_CCtx *context; /* NULL for a plain source */
  char *packed;
};

WkBlockPacker *
wk_block_packer_new (gboolean source_is_plain)
{
  WkBlockPacker *packer = g_new0 (WkBlockPacker, 1);

  if (!source_is_plain)
    {
      packer->context = ZSTD_createCCtx ();
      packer->packed = g_malloc (ZSTD_compressBound (WK_BLOCK_SIZE));
    }
  return packer;
}

void
wk_block_packer_free (WkBlockPacker *packer)
{
  ZSTD_freeCCtx (packer->context);
  g_free (packer->packed);
  g_free (packer);
}

void
wk_block_packer_pack (WkBlockPacker *packer, const char *bytes, gsize size, guint64 offset)
{
  gsize packed_size = 0;

  if (packer->context != NULL)
    packed_size =
        ZSTD_compressCCtx (packer->context, packer->packed, ZSTD_compressBound (WK_BLOCK_SIZE),
                           bytes, size, PACKING_LEVEL);
  /* With room for the worst case, only a failed allocation is left. */
  if (ZSTD_isError (packed_size))
    g_error ("zstd: %s", ZSTD_getErrorName (packed_size));
  packer->block = (WkBlock){ offset, XXH3_64bits (bytes, size), size, packed_size };
}

void
wk_block_packer_write (WkBlockPacker *packer, WkTraceWriter *writer)
{
  WkFileWriter *packed = wk_trace_writer_table (writer, WK_TABLE_PACKED_BLOCKS);

  if (packer->context != NULL)
    {
      packer->block.offset = wk_file_writer_size (packed);
      wk_file_writer_append (packed, packer->packed, packer->block.packed_size);
    }
  WK_FILE_WRITER_PUT (wk_trace_writer_table (writer, WK_TABLE_BLOCKS), WkBlock, packer->block);
}

guint32
wk_trace_n_blocks (const WkTrace *trace)
{
  return trace->files->tables[WK_TABLE_BLOCKS].size / sizeof (WkBlock);
}

static gboolean
set_damaged (GError **error)
{
  g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED,
                       _("The index’s copy of the trace’s text is damaged."));
  return FALSE;
}

static gboolean
unpack (const WkTrace *trace, const WkBlock *block, char *buffer, GError **error)
{
  const WkMapping *packed = &trace->files->tables[WK_TABLE_PACKED_BLOCKS];

  if (block->offset > packed->size || block->packed_size > packed->size - block->offset ||
      ZSTD_decompress (buffer, WK_BLOCK_SIZE, (const char *) packed->data + block->offset,
                       block->packed_size) != block->size ||
      XXH3_64bits (buffer, block->size) != block->hash)
    return set_damaged (error);
  return TRUE;
}

static gboolean
read_again (const WkTrace *trace, const WkBlock *block, char *buffer, GError **error)
{
  gssize got = wk_file_read_at (trace->files->source_fd, buffer, block->size, block->offset);
  int code = errno;
  g_autofree char *name = NULL;

  if (got == block->size && XXH3_64bits (buffer, block->size) == block->hash)
    return TRUE;
  name = g_filename_display_name (trace->path);
  if (got < 0)
    return wk_error_set_errno (error, code, _("Cannot read %s again"), name);
  g_set_error (error, WK_ERROR, WK_ERROR_CHANGED,
               _("%s has changed since it was opened. Open it again to see its text."), name);
  return FALSE;
}

gssize
wk_trace_read_block (const WkTrace *trace, guint32 number, char *buffer, GError **error)
{
  const WkBlock *blocks = trace->files->tables[WK_TABLE_BLOCKS].data;
  gboolean done;

  if (number >= wk_trace_n_blocks (trace) || blocks[number].size > WK_BLOCK_SIZE)
    done = set_damaged (error);
  else if (blocks[number].packed_size > 0)
    done = unpack (trace, &blocks[number], buffer, error);
  else
    done = read_again (trace, &blocks[number], buffer, error);
  return done ? (gssize) blocks[number].size : -1;
}

gboolean
wk_trace_block_is_continued (const WkTrace *trace, guint64 number)
{
  const WkBlock *blocks = trace->files->tables[WK_TABLE_BLOCKS].data;

  return number + 1 < wk_trace_n_blocks (trace) && blocks[number].size == WK_BLOCK_SIZE;
}

int
wk_trace_source_fd (const WkTrace *trace)
{
  return trace->files->source_fd;
}

/* ---- Glimpses ---- */

struct WkGlimpser
{
  const WkTrace *trace;
  struct timespec changed; /* the file's, before any block was read */
  guint8 is_sound[];       /* by block */
};

static struct timespec
last_change (const WkTrace *trace)
{
  struct stat status;

  return fstat (trace->files->source_fd, &status) == 0 ? status.st_ctim : (struct timespec){ 0 };
}

WkGlimpser *
wk_glimpser_new (const WkTrace *trace)
{
  WkGlimpser *glimpser = g_malloc0 (sizeof *glimpser + wk_trace_n_blocks (trace));

  glimpser->trace = trace;
  glimpser->changed = last_change (trace);
  return glimpser;
}

void
wk_glimpser_free (WkGlimpser *glimpser)
{
  g_free (glimpser);
}

void
wk_glimpser_vouch (WkGlimpser *glimpser, guint32 number)
{
  const WkBlock *blocks = glimpser->trace->files->tables[WK_TABLE_BLOCKS].data;

  glimpser->is_sound[number] = blocks[number].packed_size == 0 && glimpser->changed.tv_sec != 0;
}

gsize
wk_glimpser_read (const WkGlimpser *glimpser, guint64 place, char *buffer, gsize size)
{
  const WkTrace *trace = glimpser->trace;
  const WkBlock *blocks = trace->files->tables[WK_TABLE_BLOCKS].data;
  const guint64 number = place / WK_BLOCK_SIZE;
  const gsize offset = place % WK_BLOCK_SIZE;
  struct timespec changed;

  if (number >= wk_trace_n_blocks (trace) || !glimpser->is_sound[number] ||
      offset >= blocks[number].size)
    return 0;
  size = MIN (size, blocks[number].size - offset);
  if (wk_file_read_at (trace->files->source_fd, buffer, size, blocks[number].offset + offset) !=
      (gssize) size)
    return 0;
  changed = last_change (trace);
  return changed.tv_sec == glimpser->changed.tv_sec && changed.tv_nsec == glimpser->changed.tv_nsec
             ? size
             : 0;
}

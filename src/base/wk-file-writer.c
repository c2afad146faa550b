#include "wk-file-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "wk-checksum.h"

/* Most files are small, and never touch the rest of their buffer. */
#define SMALL_PIECE ((gsize) 128 * 1024)
#define LARGE_PIECE ((gsize) 512 * 1024)
#define LARGE_FILE (8 * LARGE_PIECE)

static gsize
piece_size_at (guint64 offset)
{
  return offset < LARGE_FILE ? SMALL_PIECE : LARGE_PIECE;
}

static void
set_flushed (WkFileWriter *writer, guint64 flushed)
{
  writer->flushed = flushed;
  writer->piece = piece_size_at (flushed) - flushed % piece_size_at (flushed);
}

void
wk_file_writer_init (WkFileWriter *writer, int fd, gboolean is_kept)
{
  *writer =
      (WkFileWriter){ .fd = fd, .buffer = g_malloc (LARGE_PIECE + WK_FILE_WRITER_MOST_RESERVED) };
  set_flushed (writer, 0);
  if (is_kept)
    {
      writer->checksum = XXH3_createState ();
      XXH3_64bits_reset (writer->checksum);
    }
}

gboolean
wk_file_writer_open (WkFileWriter *writer, const char *folder, GError **error)
{
  const int fd = wk_file_open_unlinked (folder, error);

  if (fd >= 0)
    wk_file_writer_init (writer, fd, FALSE);
  return fd >= 0;
}

void
wk_file_writer_clear (WkFileWriter *writer)
{
  if (writer->buffer == NULL)
    return;
  close (writer->fd);
  g_free (writer->buffer);
  XXH3_freeState (writer->checksum);
  *writer = (WkFileWriter){ 0 };
}

static void
write_at (WkFileWriter *writer, guint64 offset, const guint8 *data, gsize size)
{
  for (gsize done = 0; done < size && writer->failure == 0;)
    {
      gssize wrote = pwrite (writer->fd, data + done, size - done, (off_t) (offset + done));

      if (wrote > 0)
        done += wrote;
      else if (wrote == 0 || errno != EINTR)
        writer->failure = wrote == 0 ? ENOSPC : errno;
    }
}

static void
write_out (WkFileWriter *writer, const guint8 *data, gsize size)
{
  const gboolean is_kept = writer->checksum != NULL;

  if (is_kept)
    XXH3_64bits_update (writer->checksum, data, size);
  /* Else ext4 books each block by itself. If this fails, the write tells whether it matters. Other
   * files are better off with no blocks: giving those back can wait for the disk. */
  if (is_kept && writer->flushed >= LARGE_FILE && size >= SMALL_PIECE && writer->failure == 0)
    fallocate (writer->fd, FALLOC_FL_KEEP_SIZE, (off_t) writer->flushed, (off_t) size);
  write_at (writer, writer->flushed, data, size);
  set_flushed (writer, writer->flushed + size);
}

void
wk_file_writer_patch (WkFileWriter *writer, guint64 offset, const void *data, gsize size)
{
  const gsize in_file = MIN (size, writer->flushed - MIN (offset, writer->flushed));

  write_at (writer, offset, data, in_file);
  if (in_file < size)
    memcpy (writer->buffer + (offset + in_file - writer->flushed), (const guint8 *) data + in_file,
            size - in_file);
}

void
wk_file_writer_flush (WkFileWriter *writer)
{
  write_out (writer, writer->buffer, writer->used);
  writer->used = 0;
}

void
wk_file_writer_flush_piece (WkFileWriter *writer)
{
  const gsize piece = writer->piece;

  write_out (writer, writer->buffer, piece);
  writer->used -= piece;
  memmove (writer->buffer, writer->buffer + piece, writer->used);
}

void
wk_file_writer_append (WkFileWriter *writer, const void *data, gsize size)
{
  const guint8 *rest = data;

  for (gsize step; size > 0; size -= step, rest += step)
    {
      if (writer->used >= writer->piece)
        wk_file_writer_flush_piece (writer);
      step = MIN (size, writer->piece - writer->used);
      if (step == writer->piece)
        write_out (writer, rest, step);
      else
        {
          memcpy (writer->buffer + writer->used, rest, step);
          writer->used += step;
        }
    }
}

void
wk_file_writer_rewind (WkFileWriter *writer)
{
  if (writer->flushed > 0 && ftruncate (writer->fd, 0) != 0)
    writer->failure = errno;
  writer->used = 0;
  set_flushed (writer, 0);
  if (writer->checksum != NULL)
    XXH3_64bits_reset (writer->checksum);
}

gboolean
wk_file_writer_check (const WkFileWriter *writer, GError **error)
{
  return writer->failure == 0 || wk_file_set_write_error (error, writer->failure);
}

gboolean
wk_file_writer_map (WkFileWriter *writer, WkMapping *mapping, GError **error)
{
  wk_file_writer_flush (writer);
  return wk_file_writer_check (writer, error) &&
         wk_mapping_init (mapping, writer->fd, writer->flushed, error);
}

const void *
wk_file_writer_peek (WkFileWriter *writer, WkMapping *view, guint64 offset, gsize size)
{
  if (offset >= writer->flushed)
    return writer->buffer + (offset - writer->flushed);
  if (offset + size > writer->flushed)
    wk_file_writer_flush (writer);
  /* The view reaches past the file's end, so that it is seldom made again. */
  if (offset + size > view->size)
    {
      wk_mapping_clear (view);
      if (!wk_mapping_init (view, writer->fd, 2 * writer->flushed, NULL))
        writer->failure = ENOMEM;
    }
  return writer->failure == 0 ? (const guint8 *) view->data + offset : NULL;
}

gboolean
wk_file_writer_redo_checksum (WkFileWriter *writer, GError **error)
{
  WkMapping all = { 0 };

  if (writer->checksum == NULL)
    return TRUE;
  if (!wk_file_writer_map (writer, &all, error))
    return FALSE;
  XXH3_64bits_reset (writer->checksum);
  XXH3_64bits_update (writer->checksum, all.data, all.size);
  wk_mapping_clear (&all);
  return TRUE;
}

guint64
wk_file_writer_checksum (const WkFileWriter *writer)
{
  return writer->checksum != NULL ? XXH3_64bits_digest (writer->checksum) : 0;
}

/* Appends to a file through a buffer. It uses write (), which costs a third of what faulting in a
 * writable mapping does. The first failure sticks and later data is dropped, so a hot loop need not
 * check each append. One thread uses a writer at a time.
 *
 * It writes whole pieces, each at a multiple of its size, so that the kernel can keep each as one
 * large page. That halves the cost of writing, mapping and dropping a file. */

#pragma once

#include "wk-files.h"

#define WK_FILE_WRITER_MOST_RESERVED ((gsize) 64 * 1024)

typedef struct
{
  guint8 *buffer;
  gsize used;
  gsize piece; /* how many bytes are to be written next; .used may run over */
  guint64 flushed;
  void *checksum; /* of all that was flushed; NULL unless the file is kept */
  int fd;
  int failure; /* an errno */
} WkFileWriter;

/* Takes @fd, an empty file. One that @is_kept gets a checksum. A writer of all zeroes may be
 * cleared too. */
void wk_file_writer_init (WkFileWriter *writer, int fd, gboolean is_kept);
void wk_file_writer_clear (WkFileWriter *writer);

/* Starts one on a new unlinked file. @folder is as for wk_file_open_unlinked (). */
gboolean wk_file_writer_open (WkFileWriter *writer, const char *folder, GError **error);

void wk_file_writer_flush (WkFileWriter *writer);
void wk_file_writer_flush_piece (WkFileWriter *writer);
void wk_file_writer_append (WkFileWriter *writer, const void *data, gsize size);

/* Overwrites what was appended at @offset. A checksum is then wrong until it is redone. */
void wk_file_writer_patch (WkFileWriter *writer, guint64 offset, const void *data, gsize size);
gboolean wk_file_writer_redo_checksum (WkFileWriter *writer, GError **error);

/* Empties the file. Nothing may read an earlier mapping of it afterwards. */
void wk_file_writer_rewind (WkFileWriter *writer);

/* Reports the failure, if there was one. */
gboolean wk_file_writer_check (const WkFileWriter *writer, GError **error);

/* Flushes, and maps all that was written so far. */
gboolean wk_file_writer_map (WkFileWriter *writer, WkMapping *mapping, GError **error);

/* Returns @size bytes that were appended at @offset, or NULL after a failure. They are valid until
 * the writer is used again. @view starts empty, is kept for later calls, and is the caller's. */
const void *wk_file_writer_peek (WkFileWriter *writer, WkMapping *view, guint64 offset, gsize size);

guint64 wk_file_writer_checksum (const WkFileWriter *writer);

static inline guint64
wk_file_writer_size (const WkFileWriter *writer)
{
  return writer->flushed + writer->used;
}

/* Returns room for the next @size bytes, which are at most WK_FILE_WRITER_MOST_RESERVED. */
static inline void *
wk_file_writer_reserve (WkFileWriter *writer, gsize size)
{
  if (G_UNLIKELY (writer->used >= writer->piece))
    wk_file_writer_flush_piece (writer);
  writer->used += size;
  return writer->buffer + writer->used - size;
}

/* Takes the last @size bytes off what was just reserved. */
static inline void
wk_file_writer_give_back (WkFileWriter *writer, gsize size)
{
  writer->used -= size;
}

/* Appends one value to a file that holds only values of @Type. */
#define WK_FILE_WRITER_PUT(writer, Type, ...)                                                      \
  (*(Type *) wk_file_writer_reserve ((writer), sizeof (Type)) = __VA_ARGS__)

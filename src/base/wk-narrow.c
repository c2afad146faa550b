#include "wk-narrow.h"

/* A value is read with the bytes before it, so the body starts with as many spare ones. */
#define WORD sizeof (guint64)

guint64
wk_narrow_count (const WkMapping *heads, const WkMapping *body)
{
  const guint64 n_blocks = heads->size / sizeof (WkNarrowHead);
  const WkNarrowHead *last;

  if (n_blocks == 0)
    return 0;
  /* A large table's damage may not have been noticed yet. */
  last = (const WkNarrowHead *) heads->data + n_blocks - 1;
  if (last->width == 0 || last->offset + WORD > body->size)
    return 0;
  return (n_blocks - 1) * WK_NARROW_BLOCK + (body->size - WORD - last->offset) / last->width + 1;
}

void
wk_narrow_writer_init (WkNarrowWriter *writer, WkFileWriter *heads, WkFileWriter *body)
{
  *writer = (WkNarrowWriter){ .heads = heads, .body = body };
  wk_file_writer_rewind (heads);
  wk_file_writer_rewind (body);
  WK_FILE_WRITER_PUT (body, guint64, 0);
}

static void
put_head (WkNarrowWriter *writer, guint64 high, guint width)
{
  const WkNarrowHead head = { high, wk_file_writer_size (writer->body) + width - WORD, width };

  /* An assignment of bit fields would first read the memory, and wait for it. */
  memcpy (wk_file_writer_reserve (writer->heads, sizeof head), &head, sizeof head);
}

/* Each value is stored whole, and the next one overwrites its high bytes. */
static void
put_values (WkNarrowWriter *writer, gsize first, gsize width)
{
  const gsize count = writer->count;
  guint8 *to = wk_file_writer_reserve (writer->body, (count - first) * width);

#pragma GCC unroll 8
  for (gsize i = first; i < count; i++, to += width)
    memcpy (to, &(guint64){ GUINT64_TO_LE (writer->values[i]) }, WORD);
}

void
wk_narrow_writer_flush (WkNarrowWriter *writer)
{
  if (writer->n_flushed == 0 && writer->count > 0)
    put_head (writer, 0, WORD);
  put_values (writer, writer->n_flushed, WORD);
  writer->n_flushed = writer->count;
}

static void
put_narrow_block (WkNarrowWriter *writer)
{
  typedef guint64 Pair __attribute__ ((vector_size (2 * WORD)));
  const guint64 first = writer->values[0];
  Pair differing = { 1 };
  guint width;

#pragma GCC unroll 16
  for (gsize i = 0; i < WK_NARROW_BLOCK; i += 2)
    {
      Pair pair;

      memcpy (&pair, &writer->values[i], sizeof pair);
      differing |= pair ^ first;
    }
  width = WORD - __builtin_clzll (differing[0] | differing[1]) / 8;
  put_head (writer, first & ~(G_MAXUINT64 >> (64 - 8 * width)), width);
  put_values (writer, 0, width);
}

void
wk_narrow_writer_end_block (WkNarrowWriter *writer)
{
  if (G_LIKELY (writer->n_flushed == 0))
    put_narrow_block (writer);
  else
    wk_narrow_writer_flush (writer);
  writer->count = writer->n_flushed = 0;
}

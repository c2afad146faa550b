#include "wk-interned.h"

#include "wk-hash.h"
#include "wk-sorter.h"

#define SORT_RUN_ROWS (64 * 1024)

/* Sorted by hash, then by place. */
typedef struct
{
  gint64 hash;
  guint64 place;
  WkInternedName name;
  guint64 offset; /* in WK_TABLE_INTERNED_BYTES */
  guint64 size;
} Row;

struct WkInternedWriter
{
  WkTraceWriter *writer;
  WkSorter *rows;
};

static gint64
hash_of (WkInternedName name)
{
  return (gint64) (XXH3_64bits (&name, sizeof name) >> 1);
}

WkInternedWriter *
wk_interned_writer_new (WkTraceWriter *writer, GError **error)
{
  const WkInternedWriter interned = {
    writer, wk_sorter_new (sizeof (Row), SORT_RUN_ROWS, wk_trace_writer_folder (writer), error)
  };

  return interned.rows != NULL ? g_memdup2 (&interned, sizeof interned) : NULL;
}

void
wk_interned_writer_free (WkInternedWriter *interned)
{
  wk_sorter_free (interned->rows);
  g_free (interned);
}

void
wk_interned_writer_add (WkInternedWriter *interned,
                        WkInternedName name,
                        guint64 place,
                        WireBytes entry)
{
  WkFileWriter *bytes = wk_trace_writer_table (interned->writer, WK_TABLE_INTERNED_BYTES);
  const Row row = { hash_of (name), place, name, wk_file_writer_size (bytes), wire_size (entry) };

  wk_file_writer_append (bytes, entry.at, row.size);
  wk_sorter_add (interned->rows, &row, 1);
}

gboolean
wk_interned_writer_finish (WkInternedWriter *interned, GError **error)
{
  WkFileWriter *table = wk_trace_writer_table (interned->writer, WK_TABLE_INTERNED);
  const Row *row;

  if (!wk_sorter_finish (interned->rows, NULL, error))
    return FALSE;
  while ((row = wk_sorter_next (interned->rows)) != NULL)
    wk_file_writer_append (table, row, sizeof *row);
  return TRUE;
}

WireBytes
wk_interned_find (const WkTrace *trace, WkInternedName name, guint64 place)
{
  const WkMapping *table = wk_trace_table (trace, WK_TABLE_INTERNED);
  const WkMapping *bytes = wk_trace_table (trace, WK_TABLE_INTERNED_BYTES);
  const Row *rows = table->data;
  const gint64 hash = hash_of (name);
  gsize after = 0;

  for (gsize high = table->size / sizeof *rows; after < high;)
    {
      const gsize middle = after + (high - after) / 2;

      if (rows[middle].hash < hash || (rows[middle].hash == hash && rows[middle].place <= place))
        after = middle + 1;
      else
        high = middle;
    }
  for (; after > 0 && rows[after - 1].hash == hash; after--)
    {
      const Row *row = &rows[after - 1];
      const guint8 *first = bytes->data;

      if (memcmp (&row->name, &name, sizeof name) == 0 && row->offset < bytes->size &&
          row->size <= bytes->size - row->offset)
        return (WireBytes){ first + row->offset, first + row->offset + row->size };
    }
  return (WireBytes){ 0 };
}

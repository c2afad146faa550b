#include "wk-trace-writer.h"

#include <errno.h>
#include <fcntl.h>

#include "wk-runs.h"

#define BASE_ROWS (1U << WK_PYRAMID_BASE_BITS)

struct WkTraceWriter
{
  char *folder;
  char *path;
  int source_fd;
  WkFileWriter tables[WK_N_TABLES];
  gboolean is_lent[WK_N_TABLES];
  WkStringPool *strings; /* NULL once they have ended */

  WkNarrowWriter columns[WK_N_STORE_COLUMNS];

  WkRow n_rows;
  /* The node of each level that is not yet full. One that straddles two lanes holds nonsense,
   * and is never read. */
  WkNode growing[WK_PYRAMID_LEVELS];
};

static int
create_table (const char *folder, WkTable table, GError **error)
{
  g_autofree char *path = NULL;
  int fd;

  if (folder == NULL)
    return wk_file_open_unlinked (NULL, error);
  path = wk_table_path (folder, table);
  fd = open (path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    wk_file_set_write_error (error, errno);
  return fd;
}

static void
empty_column (WkTraceWriter *writer, WkStoreColumn column)
{
  wk_narrow_writer_init (&writer->columns[column], &writer->tables[WK_TABLE_HEADS + column],
                         &writer->tables[WK_TABLE_BODIES + column]);
}

WkTraceWriter *
wk_trace_writer_new (const char *folder, const char *path, int source_fd, GError **error)
{
  g_autoptr (WkTraceWriter) writer = g_new0 (WkTraceWriter, 1);

  writer->folder = g_strdup (folder);
  writer->path = g_strdup (path);
  writer->source_fd = source_fd;
  for (WkTable table = 0; table < WK_N_TABLES; table++)
    {
      int fd = create_table (folder, table, error);

      if (fd < 0)
        return NULL;
      wk_file_writer_init (&writer->tables[table], fd, folder != NULL);
    }
  for (WkStoreColumn column = 0; column < WK_N_STORE_COLUMNS; column++)
    empty_column (writer, column);
  writer->is_lent[WK_TABLE_STRING_ENTRIES] = writer->is_lent[WK_TABLE_STRING_BYTES] = TRUE;
  writer->strings = wk_string_pool_new (&writer->tables[WK_TABLE_STRING_ENTRIES],
                                        &writer->tables[WK_TABLE_STRING_BYTES], folder, error);
  return writer->strings != NULL ? g_steal_pointer (&writer) : NULL;
}

void
wk_trace_writer_free (WkTraceWriter *writer)
{
  g_clear_pointer (&writer->strings, wk_string_pool_free);
  for (WkTable table = 0; table < WK_N_TABLES; table++)
    wk_file_writer_clear (&writer->tables[table]);
  g_free (writer->folder);
  g_free (writer->path);
  g_free (writer);
}

const char *
wk_trace_writer_folder (const WkTraceWriter *writer)
{
  return writer->folder;
}

int
wk_trace_writer_source_fd (const WkTraceWriter *writer)
{
  return writer->source_fd;
}

WkFileWriter *
wk_trace_writer_table (WkTraceWriter *writer, WkTable table)
{
  return &writer->tables[table];
}

WkStringPool *
wk_trace_writer_strings (const WkTraceWriter *writer)
{
  return writer->strings;
}

gboolean
wk_trace_writer_end_strings (WkTraceWriter *writer, GError **error)
{
  g_autoptr (WkStringPool) strings = g_steal_pointer (&writer->strings);

  writer->is_lent[WK_TABLE_STRING_ENTRIES] = writer->is_lent[WK_TABLE_STRING_BYTES] = FALSE;
  return wk_string_pool_check (strings, error);
}

void
wk_trace_writer_set_lent (WkTraceWriter *writer, WkTable table, gboolean is_lent)
{
  writer->is_lent[table] = is_lent;
}

void
wk_trace_writer_replace (WkTraceWriter *writer, WkTable table, const void *data, gsize size)
{
  wk_file_writer_rewind (&writer->tables[table]);
  wk_file_writer_append (&writer->tables[table], data, size);
}

WkEventColumns
wk_trace_writer_begin_events (WkTraceWriter *writer)
{
  empty_column (writer, WK_STORE_EVENT_TIMES);
  empty_column (writer, WK_STORE_EVENTS);
  empty_column (writer, WK_STORE_EVENT_PLACES);
  return (WkEventColumns){ writer->columns };
}

static void
share_event_count (WkNarrowWriter *columns)
{
  columns[WK_STORE_EVENTS].count = columns[WK_STORE_EVENT_TIMES].count;
  columns[WK_STORE_EVENT_PLACES].count = columns[WK_STORE_EVENT_TIMES].count;
}

void
wk_event_columns_end_block (WkEventColumns events)
{
  share_event_count (events.columns);
  for (WkStoreColumn column = WK_STORE_EVENT_TIMES; column <= WK_STORE_EVENT_PLACES; column++)
    wk_narrow_writer_end_block (&events.columns[column]);
}

WkRow
wk_trace_writer_count_rows (const WkTraceWriter *writer)
{
  return writer->n_rows;
}

/* The lowest level's node is full: writes it, and each one above that it fills. */
G_ALWAYS_INLINE static inline void
carry (WkTraceWriter *writer, WkRowKind kind)
{
  for (guint level = 0;; level++)
    {
      const WkNode *full = &writer->growing[level];
      guint place = (writer->n_rows >> wk_pyramid_bits (level)) % (1U << WK_PYRAMID_STEP_BITS);

      WK_FILE_WRITER_PUT (&writer->tables[WK_TABLE_PYRAMID + level], WkNode, *full);
      if (level + 1 == WK_PYRAMID_LEVELS)
        return;
      if (place == 1)
        writer->growing[level + 1] = *full;
      else
        wk_node_merge (kind, &writer->growing[level + 1], full);
      if (place != 0)
        return;
    }
}

void
wk_trace_writer_add_row_times (WkTraceWriter *writer, const WkWholeRow *rows, gsize count)
{
  WkNarrowWriter *times = &writer->columns[WK_STORE_ROW_TIMES];

  for (gsize step; count > 0; count -= step, rows += step)
    {
      guint64 *to = times->values + times->count;

      step = MIN (count, (WK_NARROW_BLOCK - times->count) / 2);
      for (gsize i = 0; i < step; i++)
        {
          to[2 * i] = rows[i].start;
          to[2 * i + 1] = rows[i].end;
        }
      wk_narrow_writer_advance (times, 2 * step);
    }
}

/* These give what merging the rows' own nodes would. A branch on a row's data would often be
 * mispredicted, so they have none where it matters. */

G_ALWAYS_INLINE static inline void
sum_states (WkNode *node, const WkWholeRow *rows, guint count)
{
  typedef gint32 Classes __attribute__ ((vector_size (sizeof node->states)));
  typedef float Lengths __attribute__ ((vector_size (sizeof node->states)));
  const Classes all = { 0, 1, 2, 3 };
  Lengths sums = { 0 };

  for (guint i = 0; i < count; i++)
    {
      const Lengths length = (Lengths){ 0 } + (float) (rows[i].end - rows[i].start);

      sums += (Lengths) ((Classes) length & (all == (gint32) wk_state_class (&rows[i].data)));
    }
  memcpy (node->states, &sums, sizeof sums);
}

G_ALWAYS_INLINE static inline void
bound_values (WkNode *node, const WkWholeRow *rows, guint count)
{
  double min = wk_row_value (&rows[0].data);
  double max = min;

  for (guint i = 1; i < count; i++)
    {
      const double value = wk_row_value (&rows[i].data);

      min = MIN (min, value);
      max = MAX (max, value);
    }
  node->values.min = min;
  node->values.max = max;
}

G_ALWAYS_INLINE static inline void
weigh_spans (WkNode *node, WkRowKind kind, WkRow first, const WkWholeRow *rows, guint count)
{
  float most = -G_MAXFLOAT;
  float busy = 0;
  guint winner = 0;

  for (guint i = 0; i < count; i++)
    {
      const WkNode one = wk_node_of_row (kind, 0, rows[i].start, rows[i].end, &rows[i].data);

      winner += (i - winner) & -(guint) (one.spans.weight > most);
      most = MAX (one.spans.weight, most);
      busy += one.spans.busy;
    }
  node->spans = wk_node_of_row (kind, first + winner, rows[winner].start, rows[winner].end,
                                &rows[winner].data)
                    .spans;
  node->spans.busy = busy;
}

G_ALWAYS_INLINE static inline WkNode
node_of_rows (WkRowKind kind, WkRow first, const WkWholeRow *rows, guint count)
{
  WkNode node = { rows[0].start, rows[count - 1].end };

  if (kind == WK_ROW_STATE)
    sum_states (&node, rows, count);
  else if (kind == WK_ROW_COUNTER)
    bound_values (&node, rows, count);
  else
    weigh_spans (&node, kind, first, rows, count);
  return node;
}

/* Inlined for each common kind. */
G_ALWAYS_INLINE static inline void
add_data (
    WkTraceWriter *writer, WkRowKind kind, const WkWholeRow *rows, gsize count, WkRow first_above)
{
  for (guint step; count > 0; count -= step, rows += step)
    {
      const WkRow first = writer->n_rows;
      WkRowData *data;
      WkNode node;

      step = MIN (count, BASE_ROWS - first % BASE_ROWS);
      data = wk_file_writer_reserve (&writer->tables[WK_TABLE_DATA], step * sizeof *data);
      for (guint i = 0; i < step; i++)
        {
          data[i] = rows[i].data;
          if (kind == WK_ROW_SLICE && rows[i].data.slice.parent != WK_NONE)
            data[i].slice.parent = rows[i].data.slice.parent + first_above;
        }
      node = node_of_rows (kind, first, rows, step);
      if (G_UNLIKELY (first % BASE_ROWS != 0))
        wk_node_merge (kind, &writer->growing[0], &node);
      else
        writer->growing[0] = node;
      writer->n_rows = first + step;
      if (writer->n_rows % BASE_ROWS == 0)
        carry (writer, kind);
    }
}

void
wk_trace_writer_add_row_data (
    WkTraceWriter *writer, WkRowKind kind, const WkWholeRow *rows, gsize count, WkRow first_above)
{
  if (kind == WK_ROW_COUNTER)
    add_data (writer, WK_ROW_COUNTER, rows, count, 0);
  else if (kind == WK_ROW_STATE)
    add_data (writer, WK_ROW_STATE, rows, count, 0);
  else if (kind == WK_ROW_SLICE)
    add_data (writer, WK_ROW_SLICE, rows, count, first_above);
  else
    add_data (writer, kind, rows, count, 0);
}

gboolean
wk_trace_writer_check (const WkTraceWriter *writer, GError **error)
{
  for (WkTable table = 0; table < WK_N_TABLES; table++)
    if (!writer->is_lent[table] && !wk_file_writer_check (&writer->tables[table], error))
      return FALSE;
  return TRUE;
}

WkTrace *
wk_trace_writer_map (WkTraceWriter *writer, GError **error)
{
  g_autoptr (WkTrace) trace = wk_trace_new (writer->path, writer->source_fd);

  share_event_count (writer->columns);
  for (WkStoreColumn column = 0; column < WK_N_STORE_COLUMNS; column++)
    wk_narrow_writer_flush (&writer->columns[column]);
  for (WkTable table = 0; table < WK_N_TABLES; table++)
    if (!writer->is_lent[table] &&
        !wk_file_writer_map (&writer->tables[table], &trace->files->tables[table], error))
      return NULL;
  wk_trace_bind (trace);
  return g_steal_pointer (&trace);
}

gboolean
wk_trace_writer_seal (WkTraceWriter *writer, GError **error)
{
  g_autofree char *path = wk_table_path (writer->folder, WK_MANIFEST_FILE);
  WkManifest manifest;

  for (WkTable table = 0; table < WK_N_TABLES; table++)
    {
      manifest.sizes[table] = wk_file_writer_size (&writer->tables[table]);
      manifest.checksums[table] = wk_file_writer_checksum (&writer->tables[table]);
    }
  return g_file_set_contents_full (path, (const char *) &manifest, sizeof manifest,
                                   G_FILE_SET_CONTENTS_NONE, 0600, error);
}

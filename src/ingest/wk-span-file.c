#include "wk-span-file.h"

#define SORT_RUN_ENDS (16 * 1024)

gboolean
wk_span_file_init (WkSpanFile *file, const char *folder, GError **error)
{
  *file =
      (WkSpanFile){ .window = g_new (WkPairedSpan, WK_SPAN_WINDOW),
                    .late_ends = wk_sorter_new (sizeof (WkSpanEnd), SORT_RUN_ENDS, folder, error) };
  return file->late_ends != NULL && wk_file_writer_open (&file->packed, folder, error);
}

void
wk_span_file_clear (WkSpanFile *file)
{
  g_free (file->window);
  g_clear_pointer (&file->late_ends, wk_sorter_free);
  wk_file_writer_clear (&file->packed);
  wk_mapping_drop (&file->mapping);
  *file = (WkSpanFile){ 0 };
}

gboolean
wk_span_file_check (const WkSpanFile *file, GError **error)
{
  return wk_file_writer_check (&file->packed, error) &&
         (file->late_ends == NULL || wk_sorter_check (file->late_ends, error));
}

void
wk_span_file_pack_block (WkSpanFile *file)
{
  const guint count = MIN (file->count - file->n_packed, WK_SPAN_BLOCK);

  wk_delta_append (wk_delta_code (sizeof (WkPairedSpan)), &file->packed,
                   &file->window[file->n_packed % WK_SPAN_WINDOW], sizeof (WkPairedSpan), NULL,
                   count);
  file->n_packed += count;
}

gboolean
wk_span_file_finish (WkSpanFile *file, GError **error)
{
  while (file->n_packed < file->count)
    wk_span_file_pack_block (file);
  if (!wk_delta_map (&file->packed, &file->mapping, error) ||
      !wk_sorter_finish (file->late_ends, NULL, error))
    return FALSE;
  file->next = file->mapping.data;
  file->next_end = wk_sorter_next (file->late_ends);
  return TRUE;
}

guint
wk_span_file_read (WkSpanFile *file, WkPairedSpan spans[WK_SPAN_BLOCK])
{
  const WkSpanId first = file->n_read;
  WkDeltaReader reader = { file->next, NULL, sizeof *spans };

  file->n_read += wk_delta_unpack (wk_delta_code (sizeof *spans), &reader, spans,
                                   MIN (file->count - first, WK_SPAN_BLOCK), G_MAXINT64);
  file->next = reader.next;
  for (; file->next_end != NULL && file->next_end->id < file->n_read;
       file->next_end = wk_sorter_next (file->late_ends))
    wk_span_fill_in_end (&spans[file->next_end->id - first], file->next_end);
  return file->n_read - first;
}

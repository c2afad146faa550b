/* Reads the bundles again in time order, and builds their events. See wk-ftrace.h. */

#include <errno.h>
#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-ftrace-tokenizer.h"
#include "wk-pipeline.h"

/* Its records stay in a core's cache. */
#define BATCH_SIZE (96 * 1024)
#define MOST_HELD_RECORDS (768 * 1024)
#define RECORDS_BETWEEN_CHECKS 4096

typedef struct
{
  GArray *bundles; /* on one clock */
  guint64 size;
  WkTime floor; /* no later batch has an earlier time */
  WkFtraceTokens tokens;
  WkDueRecords due; /* once it is joined */
  GError *error;
} Batch;

typedef struct
{
  WkFtraceTokenizer *tokenizer;
  GString *bytes;
} Worker;

typedef struct
{
  WkPacketReader *reader;
  WkFtrace *ftrace;
  Batch *batches;
  Worker *workers;
  WkRunMerger *merger;
  gboolean converts;

  /* The read stage's. */
  const WkBundle *next;

  /* The join stage's. */
  gboolean guesses_layout;
  WkStateLayout layout;
  gboolean has_failed;

  /* The apply stage's. */
  WkBuilder *builder;
  double first_progress;
  guint64 size;
  GError *error;
} Building;

static gboolean
read_batch (gpointer data, guint slot)
{
  Building *building = data;
  Batch *batch = &building->batches[slot];
  const WkClockKey clock = building->next != NULL ? building->next->clock : 0;

  g_array_set_size (batch->bundles, 0);
  for (batch->size = 0;
       building->next != NULL && batch->size < BATCH_SIZE && building->next->clock == clock;
       building->next = wk_sorter_next (building->ftrace->bundles))
    {
      g_array_append_vals (batch->bundles, building->next, 1);
      batch->size += building->next->size;
    }
  batch->floor = building->next != NULL ? building->next->first : G_MAXINT64;
  return batch->bundles->len > 0;
}

static gboolean
read_again (const Building *building, const WkBundle *bundle, GString *bytes, GError **error)
{
  const int fd = bundle->is_spooled ? building->ftrace->spool.fd
                                    : wk_trace_writer_source_fd (building->reader->import->writer);
  char *buffer = g_string_set_size (bytes, bundle->size + WK_FTRACE_PADDING)->str;
  const gssize got = wk_file_read_at (fd, buffer, bundle->size, bundle->offset);

  if (got < 0)
    return wk_error_set_errno (error, errno, "%s", _("Cannot read the file again"));
  if ((gsize) got < bundle->size)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_CHANGED,
                         _("The file changed while it was being read."));
  return (gsize) got == bundle->size;
}

static void
tokenize_batch (gpointer data, guint slot, guint number)
{
  Building *building = data;
  Batch *batch = &building->batches[slot];
  Worker *worker = &building->workers[number];

  wk_ftrace_tokens_empty (&batch->tokens);
  wk_run_merger_borrow (building->merger, &batch->tokens.records);
  for (guint i = 0; i < batch->bundles->len; i++)
    {
      const WkBundle *bundle = &g_array_index (batch->bundles, WkBundle, i);
      const guint8 *bytes;

      if (!read_again (building, bundle, worker->bytes, &batch->error))
        break;
      bytes = (const guint8 *) worker->bytes->str;
      wk_ftrace_tokenizer_add (worker->tokenizer, bundle,
                               (WireBytes){ bytes, bytes + bundle->size }, &batch->tokens);
    }
  wk_records_note_times (&batch->tokens.records);
}

static void
convert_times (Building *building, Batch *batch)
{
  const WkBundle *bundle = &g_array_index (batch->bundles, WkBundle, 0);
  WkRecords *records = &batch->tokens.records;
  gsize kept = 0;

  for (gsize i = 0; i < records->count; i++)
    {
      WkRecord *record = &records->items[i];

      record->time = wk_clocks_convert (building->reader->clocks, bundle->clock, record->time);
      if (record->time >= 0)
        records->items[kept++] = *record;
    }
  if (kept < records->count)
    {
      const WkFtraceNote note = { WK_FAULT_NO_CLOCK, kept > 0 ? 1 : batch->bundles->len,
                                  bundle->packet_offset };

      g_array_append_val (batch->tokens.notes, note);
    }
  records->count = kept;
  /* An offset may change from one snapshot to the next, so the order is no longer certain. */
  batch->floor = -1;
}

static void
join_batch (gpointer data, guint slot)
{
  Building *building = data;
  Batch *batch = &building->batches[slot];
  WkRecords *records = &batch->tokens.records;

  building->has_failed |= batch->error != NULL;
  if (building->has_failed)
    return;
  if (building->guesses_layout)
    wk_decode_numeric_states (records->items, records->count, &building->layout);
  if (building->converts)
    convert_times (building, batch);
  building->has_failed =
      !wk_run_merger_add (building->merger, records, batch->floor, &batch->due, &batch->error);
}

static gboolean
report (Building *building, double fraction)
{
  const WkImport *import = building->reader->import;

  import->progress (building->first_progress + (1 - building->first_progress) * fraction,
                    import->user_data);
  return !g_cancellable_set_error_if_cancelled (import->cancellable, &building->error) &&
         wk_builder_check (building->builder, &building->error);
}

static void
build_due (Building *building, WkDueRecords *due)
{
  wk_builder_merge (building->builder, due->items, due->count);
  wk_run_merger_give_back (building->merger, due);
}

static gboolean
apply_batch (gpointer data, guint slot)
{
  Building *building = data;
  Batch *batch = &building->batches[slot];
  WkFtraceTokens *tokens = &batch->tokens;

  building->error = g_steal_pointer (&batch->error);
  if (building->error != NULL)
    return FALSE;
  for (guint i = 0; i < tokens->notes->len; i++)
    {
      const WkFtraceNote *note = &g_array_index (tokens->notes, WkFtraceNote, i);

      wk_builder_count_at (building->builder, note->fault, note->count, note->offset, NULL);
    }
  build_due (building, &batch->due);
  building->size += batch->size;
  return report (building, (double) building->size / (double) building->reader->ftrace_size /
                               (building->converts ? 2 : 1));
}

static void
run_pipeline (Building *building)
{
  static const WkPipelineStages stages = { read_batch, tokenize_batch, apply_batch, join_batch };
  const WkStateLayout layout =
      building->guesses_layout ? WK_STATE_LAYOUT_UNKNOWN : building->layout;
  const guint n_workers = wk_pipeline_workers ();
  const guint n_slots = wk_pipeline_slots (n_workers);
  g_autofree Batch *batches = g_new0 (Batch, n_slots);
  g_autofree Worker *workers = g_new0 (Worker, n_workers);

  for (guint i = 0; i < n_slots; i++)
    batches[i].bundles = g_array_new (FALSE, FALSE, sizeof (WkBundle));
  for (guint i = 0; i < n_workers; i++)
    workers[i] = (Worker){ wk_ftrace_tokenizer_new (building->reader, building->ftrace, layout),
                           g_string_new (NULL) };
  building->batches = batches;
  building->workers = workers;
  building->next = wk_sorter_next (building->ftrace->bundles);
  wk_pipeline_run (&stages, n_workers, building);

  for (guint i = 0; i < n_slots; i++)
    {
      g_array_unref (batches[i].bundles);
      wk_ftrace_tokens_clear (&batches[i].tokens);
      wk_due_records_clear (&batches[i].due);
      g_clear_error (&batches[i].error);
    }
  for (guint i = 0; i < n_workers; i++)
    {
      wk_ftrace_tokenizer_free (workers[i].tokenizer);
      g_string_free (workers[i].bytes, TRUE);
    }
}

static void
drain (Building *building)
{
  WkDueRecords due = { 0 };

  for (double done = 0; building->error == NULL && done < 1;)
    {
      done = wk_run_merger_drain (building->merger, RECORDS_BETWEEN_CHECKS, &due, &building->error);
      if (due.count == 0)
        break;
      build_due (building, &due);
      report (building, building->converts ? (1 + done) / 2 : 1);
    }
  wk_due_records_clear (&due);
}

/* Kernel 4.14 changed the bits of a task's state, but some vendors' 4.14 kept the old ones. */
static void
choose_layout (Building *building)
{
  const guint32 version = building->reader->kernel_version;
  const guint32 change = WK_KERNEL_VERSION (4, 14);

  building->guesses_layout = version == 0 || version == change;
  if (version != 0)
    building->layout = version < change ? WK_STATE_LAYOUT_OLD : WK_STATE_LAYOUT_NEW;
}

static void
choose_clock (Building *building)
{
  WkClocks *clocks = building->reader->clocks;
  const WkFtrace *ftrace = building->ftrace;

  /* With no way to the trace's clock, the kernel's will do if nothing else has a time. */
  if (ftrace->clock != 0 && !ftrace->has_many_clocks &&
      wk_clocks_convert (clocks, ftrace->clock, WK_TIME_MAX / 2) < 0)
    wk_clocks_propose (clocks, ftrace->clock);
  building->converts = ftrace->has_many_clocks || ftrace->clock != wk_clocks_of_trace (clocks);
}

static void
finish (const Building *building)
{
  const WkFtrace *ftrace = building->ftrace;
  const guint64 counted =
      wk_builder_summary (building->builder)->faults[WK_FAULT_LOST_EVENTS].count;
  const guint64 lost = ftrace->n_lost[1] - MIN (ftrace->n_lost[0], ftrace->n_lost[1]);
  const guint8 layout = building->layout;

  if (lost > counted)
    wk_builder_count (building->builder, WK_FAULT_LOST_EVENTS, lost - counted, 0, NULL, 0);
  if (ftrace->was_overwritten || building->reader->ftrace_overwritten)
    wk_builder_count (building->builder, WK_FAULT_OVERWRITTEN, 1, 0, NULL, 0);
  wk_interned_writer_add (building->reader->interned, (WkInternedName){ 0, 0, WK_INTERNED_FTRACE },
                          0, (WireBytes){ &layout, &layout + 1 });
}

gboolean
wk_ftrace_build (WkPacketReader *reader, double progress, GError **error)
{
  WkFtrace *ftrace = wk_packet_reader_state (reader, &wk_source_ftrace);
  g_autofree Building *building = g_new0 (Building, 1);

  if (ftrace != NULL && ftrace->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&ftrace->error));
      return FALSE;
    }
  if (ftrace == NULL || ftrace->bundles == NULL)
    return TRUE;
  wk_file_writer_flush (&ftrace->spool);
  if (!wk_file_writer_check (&ftrace->spool, error) ||
      !wk_sorter_finish (ftrace->bundles, NULL, error) ||
      !wk_builder_begin_merge (reader->import->builder, error))
    return FALSE;

  building->reader = reader;
  building->ftrace = ftrace;
  building->builder = reader->import->builder;
  building->first_progress = progress;
  building->merger =
      wk_run_merger_new (MOST_HELD_RECORDS, wk_trace_writer_folder (reader->import->writer));
  choose_layout (building);
  choose_clock (building);
  run_pipeline (building);
  drain (building);
  finish (building);
  wk_run_merger_free (building->merger);
  if (building->error != NULL)
    g_propagate_error (error, building->error);
  return building->error == NULL;
}

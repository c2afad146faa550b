#include "wk-tables.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wk-error.h"
#include "wk-hash.h"
#include "wk-release.h"
#include "wk-runs.h"

/* A table up to this size is checked at every opening, which takes under a millisecond. */
#define SMALL_TABLE ((gsize) 4 * 1024 * 1024)
#define VERIFY_STEP ((gsize) 4 * 1024 * 1024)

static const char *const table_names[WK_TABLE_HEADS] = {
  [WK_TABLE_SUMMARY] = "summary",
  [WK_TABLE_DATA] = "data",
  [WK_TABLE_LANES] = "lanes",
  [WK_TABLE_TRACKS] = "tracks",
  [WK_TABLE_CPUS] = "cpus",
  [WK_TABLE_THREADS] = "threads",
  [WK_TABLE_PROCESSES] = "processes",
  [WK_TABLE_EVENT_TYPES] = "event-types",
  [WK_TABLE_FLOWS] = "flows",
  [WK_TABLE_FLOWS_BACKWARD] = "flows-backward",
  [WK_TABLE_FRAMES] = "frames",
  [WK_TABLE_GAPS] = "gaps",
  [WK_TABLE_GROUPS] = "groups",
  [WK_TABLE_SLICE_EXTRAS] = "slice-extras",
  [WK_TABLE_TIMELINE_FRAMES] = "timeline-frames",
  [WK_TABLE_PROPERTIES] = "properties",
  [WK_TABLE_STARTUPS] = "startups",
  [WK_TABLE_METHODS] = "methods",
  [WK_TABLE_MATRIX_REPORTS] = "matrix-reports",
  [WK_TABLE_CALLSITES] = "callsites",
  [WK_TABLE_PROFILES] = "profiles",
  [WK_TABLE_SAMPLES] = "samples",
  [WK_TABLE_HEAP_CLASSES] = "heap-classes",
  [WK_TABLE_DIGESTS] = "digests",
  [WK_TABLE_DIGEST_RUNS] = "digest-runs",
  [WK_TABLE_STRING_ENTRIES] = "string-entries",
  [WK_TABLE_STRING_BYTES] = "string-bytes",
  [WK_TABLE_BLOCKS] = "blocks",
  [WK_TABLE_PACKED_BLOCKS] = "packed-blocks",
  [WK_TABLE_INTERNED] = "interned",
  [WK_TABLE_INTERNED_BYTES] = "interned-bytes",
};

static const char *const column_names[WK_N_STORE_COLUMNS] = {
  [WK_STORE_ROW_TIMES] = "row-times",
  [WK_STORE_EVENT_TIMES] = "event-times",
  [WK_STORE_EVENTS] = "events",
  [WK_STORE_EVENT_PLACES] = "event-places",
};

char *
wk_table_path (const char *folder, WkTable table)
{
  if (table == WK_MANIFEST_FILE)
    return g_build_filename (folder, "manifest", NULL);
  if (table >= WK_TABLE_PYRAMID)
    return g_strdup_printf ("%s/pyramid-%d", folder, table - WK_TABLE_PYRAMID);
  if (table >= WK_TABLE_BODIES)
    return g_build_filename (folder, column_names[table - WK_TABLE_BODIES], NULL);
  if (table >= WK_TABLE_HEADS)
    return g_strdup_printf ("%s/%s-heads", folder, column_names[table - WK_TABLE_HEADS]);
  return g_build_filename (folder, table_names[table], NULL);
}

WkTrace *
wk_trace_new (const char *path, int source_fd)
{
  WkTrace *trace = g_new0 (WkTrace, 1);

  trace->files = g_new0 (WkTraceFiles, 1);
  g_atomic_ref_count_init (&trace->files->references);
  trace->path = trace->files->path = g_strdup (path);
  trace->files->source_fd = source_fd >= 0 ? fcntl (source_fd, F_DUPFD_CLOEXEC, 0) : -1;
  return trace;
}

WkTrace *
wk_trace_ref (WkTrace *trace)
{
  g_atomic_ref_count_inc (&trace->files->references);
  return trace;
}

static void
free_trace (gpointer data)
{
  WkTrace *trace = data;
  WkTraceFiles *files = trace->files;

  for (WkTable table = 0; table < WK_N_TABLES; table++)
    wk_mapping_clear (&files->tables[table]);
  if (files->source_fd >= 0)
    close (files->source_fd);
  g_free (files->folder);
  g_free (files->threads_by_tid);
  g_free (files->threads_by_process);
  g_free (files->path);
  g_free (files);
  g_free (trace);
}

void
wk_trace_unref (WkTrace *trace)
{
  if (g_atomic_ref_count_dec (&trace->files->references))
    wk_release (trace, free_trace);
}

void
wk_trace_bind (WkTrace *trace)
{
  const WkMapping *tables = trace->files->tables;

#define BIND(field, count, table)                                                                  \
  (trace->field = tables[table].data, trace->count = tables[table].size / sizeof *trace->field)

  BIND (data, n_rows, WK_TABLE_DATA);
  BIND (lanes, n_lanes, WK_TABLE_LANES);
  BIND (tracks, n_tracks, WK_TABLE_TRACKS);
  BIND (cpus, n_cpus, WK_TABLE_CPUS);
  BIND (threads, n_threads, WK_TABLE_THREADS);
  BIND (processes, n_processes, WK_TABLE_PROCESSES);
  BIND (event_types, n_event_types, WK_TABLE_EVENT_TYPES);
  BIND (flows, n_flows, WK_TABLE_FLOWS);
  BIND (frames, n_frames, WK_TABLE_FRAMES);
  BIND (gaps, n_gaps, WK_TABLE_GAPS);
  BIND (groups, n_groups, WK_TABLE_GROUPS);
  BIND (slice_extras, n_slice_extras, WK_TABLE_SLICE_EXTRAS);
  BIND (timeline_frames, n_timeline_frames, WK_TABLE_TIMELINE_FRAMES);
  BIND (properties, n_properties, WK_TABLE_PROPERTIES);
  BIND (startups, n_startups, WK_TABLE_STARTUPS);
  BIND (methods, n_methods, WK_TABLE_METHODS);
  BIND (matrix_reports, n_matrix_reports, WK_TABLE_MATRIX_REPORTS);
  BIND (callsites, n_callsites, WK_TABLE_CALLSITES);
  BIND (profiles, n_profiles, WK_TABLE_PROFILES);
  BIND (samples, n_samples, WK_TABLE_SAMPLES);
  BIND (heap_classes, n_heap_classes, WK_TABLE_HEAP_CLASSES);
  BIND (digests, n_digests, WK_TABLE_DIGESTS);
  BIND (string_entries, n_strings, WK_TABLE_STRING_ENTRIES);
#undef BIND

  trace->summary = tables[WK_TABLE_SUMMARY].data;
  trace->digest_runs = tables[WK_TABLE_DIGEST_RUNS].data;
  trace->flows_backward = tables[WK_TABLE_FLOWS_BACKWARD].data;
  trace->string_bytes = tables[WK_TABLE_STRING_BYTES].data;
  for (WkStoreColumn i = 0; i < WK_N_STORE_COLUMNS; i++)
    trace->columns[i] =
        (WkNarrowColumn){ tables[WK_TABLE_HEADS + i].data, tables[WK_TABLE_BODIES + i].data };
  trace->n_events = wk_narrow_count (&tables[WK_TABLE_HEADS + WK_STORE_EVENTS],
                                     &tables[WK_TABLE_BODIES + WK_STORE_EVENTS]);
  for (guint level = 0; level < WK_PYRAMID_LEVELS; level++)
    trace->pyramid[level] = tables[WK_TABLE_PYRAMID + level].data;
}

/* A cancelled check passes. */
static gboolean
table_is_sound (const WkTraceFiles *files, WkTable table, GCancellable *cancellable)
{
  const WkMapping *mapping = &files->tables[table];
  XXH3_state_t state;

  XXH3_INITSTATE (&state);
  XXH3_64bits_reset (&state);
  for (gsize done = 0; done < mapping->size; done += VERIFY_STEP)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return TRUE;
      XXH3_64bits_update (&state, (const char *) mapping->data + done,
                          MIN (VERIFY_STEP, mapping->size - done));
    }
  return XXH3_64bits_digest (&state) == files->manifest.checksums[table];
}

static gboolean
open_table (WkTraceFiles *files, WkTable table)
{
  g_autofree char *path = wk_table_path (files->folder, table);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  gboolean mapped;

  if (fd < 0)
    return FALSE;
  mapped = fstat (fd, &status) == 0 && (guint64) status.st_size == files->manifest.sizes[table] &&
           wk_mapping_init (&files->tables[table], fd, status.st_size, NULL);
  close (fd);
  return mapped && (files->tables[table].size > SMALL_TABLE || table_is_sound (files, table, NULL));
}

WkTrace *
wk_trace_open (const char *folder, const char *path, int source_fd)
{
  g_autofree char *manifest_path = wk_table_path (folder, WK_MANIFEST_FILE);
  g_autofree char *manifest = NULL;
  g_autoptr (WkTrace) trace = NULL;
  gsize size;

  if (!g_file_get_contents (manifest_path, &manifest, &size, NULL) || size != sizeof (WkManifest))
    return NULL;
  trace = wk_trace_new (path, source_fd);
  trace->files->folder = g_strdup (folder);
  memcpy (&trace->files->manifest, manifest, size);
  for (WkTable table = 0; table < WK_N_TABLES; table++)
    if (!open_table (trace->files, table))
      return NULL;
  wk_trace_bind (trace);
  return g_steal_pointer (&trace);
}

gboolean
wk_trace_verify (const WkTrace *trace, GCancellable *cancellable, GError **error)
{
  const WkTraceFiles *files = trace->files;

  for (WkTable table = 0; files->folder != NULL && table < WK_N_TABLES; table++)
    if (!table_is_sound (files, table, cancellable))
      {
        g_autofree char *manifest_path = wk_table_path (files->folder, WK_MANIFEST_FILE);

        unlink (manifest_path);
        g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED,
                             _("The kept index is damaged. Opening the trace again rebuilds it."));
        return FALSE;
      }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

#include "wk-load.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "matrix/wk-method-map.h"
#include "wk-cache.h"
#include "wk-derived.h"
#include "wk-error.h"
#include "wk-file-state.h"
#include "wk-flush.h"
#include "wk-import.h"
#include "wk-side-job.h"

/* A preview is a load of this much content, which takes a few dozen milliseconds. It is worth that
 * for content four times as large, which a compressed file of a twentieth the size may hold. */
#define PREVIEW_SIZE ((gint64) 16 * 1024 * 1024)
#define LARGE_CONTENT (4 * PREVIEW_SIZE)
#define LARGE_WRAPPED_FILE (LARGE_CONTENT / 20)

/* The share of a load's time that passes before the source has been read. */
#define READING_SHARE 0.8

#define MAPPING_NAME "methodMapping.txt"

typedef struct
{
  const char *path;
  int fd;            /* of the file if it is a regular one, else -1 */
  WkFileState state; /* of that file before it was read; of size 0 if there is none */
  WkLoadOptions options;
  char *beside; /* the mapping that was found, or NULL */
  GCancellable *cancellable;
  gboolean in_preview;
} Job;

static void
report (const Job *job, double fraction)
{
  if (job->options.progress != NULL && !job->in_preview)
    job->options.progress (fraction, job->options.user_data);
}

static void
report_reading (double fraction, gpointer job)
{
  report (job, fraction * READING_SHARE);
}

static void
report_finishing (double fraction, gpointer job)
{
  report (job, READING_SHARE + fraction * (1 - READING_SHARE) / 2);
}

static gpointer
free_builder (gpointer builder)
{
  wk_builder_free (builder);
  return NULL;
}

static gboolean
write_index (Job *job, WkSource *source, WkTraceWriter *writer, GError **error)
{
  WkImport import = {
    .source = source,
    .writer = writer,
    .strings = wk_trace_writer_strings (writer),
    .cancellable = job->cancellable,
    .progress = report_reading,
    .user_data = job,
    .limit = job->in_preview ? PREVIEW_SIZE : 0,
    .mapping = job->options.mapping,
  };
  WkSideJob freeing = { 0 };
  gboolean done =
      wk_import_run (&import, error) &&
      wk_builder_finish (import.builder, report_finishing, job, job->cancellable, error) &&
      wk_trace_writer_end_strings (writer, error);

  /* It may hold a hundred thousand threads, and closing its files can wait for the disk. */
  if (import.builder != NULL)
    wk_side_job_start (&freeing, free_builder, import.builder);
  if (done)
    report_finishing (1, job);
  done = done && wk_write_derived (writer, job->cancellable, error);
  wk_side_job_wait (&freeing);
  return done;
}

/* Writes the index into @folder, or to unlinked files if that is NULL. */
static WkTrace *
index_source (Job *job, WkSource *source, const char *folder, GError **error)
{
  g_autoptr (WkTraceWriter) writer = wk_trace_writer_new (folder, job->path, job->fd, error);
  g_autoptr (WkTrace) trace = NULL;

  if (writer == NULL || !write_index (job, source, writer, error))
    return NULL;
  trace = wk_trace_writer_map (writer, error);
  if (trace == NULL || (folder != NULL && !wk_trace_writer_seal (writer, error)))
    return NULL;
  return g_steal_pointer (&trace);
}

static WkTrace *
index_and_flush (Job *job, WkSource *source, const char *folder, GError **error)
{
  WkFlusher *flusher = wk_flusher_start (folder);
  WkTrace *trace = index_source (job, source, folder, error);

  if (!wk_flusher_finish (flusher, trace != NULL ? error : NULL))
    g_clear_pointer (&trace, wk_trace_unref);
  return trace;
}

static void
blame_change (GError **error)
{
  g_clear_error (error);
  g_set_error_literal (error, WK_ERROR, WK_ERROR_CHANGED,
                       _("The file changed while it was being read. Open it again."));
}

/* It is seldom the disk that the trace is on. */
static void
tell_where_room_lacks (GError **error, gboolean is_in_cache)
{
  g_autofree char *cause = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *name = NULL;

  if (error == NULL || !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
    return;
  cause = (*error)->message;
  folder = is_in_cache ? wk_cache_dup_folder () : g_strdup (wk_file_temporary_folder ());
  name = g_filename_display_name (folder);
  /* Translators: an error, a folder, and the name of an environment variable. */
  (*error)->message =
      g_strdup_printf (_("%s. Make room in %s, or set %s to a folder on another disk."), cause,
                          name, is_in_cache ? "XDG_CACHE_HOME" : "TMPDIR");
}

/* An index must be of the file that it is kept for, though the path may lead elsewhere by now. */
static WkSource *
open_source (const Job *job, GError **error)
{
  g_autoptr (WkSource) source =
      wk_source_open (job->path, wk_import_accepts, job->cancellable, error);

  if (source == NULL)
    tell_where_room_lacks (error, FALSE);
  if (source == NULL || job->state.size == 0 || wk_source_is_of (source, job->fd))
    return g_steal_pointer (&source);
  blame_change (error);
  return NULL;
}

/* Whatever goes wrong here will again in the whole load, which reports it. */
static void
offer_preview (Job *job, const WkSource *whole)
{
  g_autoptr (WkSource) source = NULL;
  g_autoptr (WkTrace) preview = NULL;

  if (job->options.preview == NULL || job->fd < 0 ||
      job->state.size < (wk_source_is_plain (whole) ? LARGE_CONTENT : LARGE_WRAPPED_FILE))
    return;
  job->in_preview = TRUE;
  source = open_source (job, NULL);
  preview = source != NULL ? index_source (job, source, NULL, NULL) : NULL;
  job->in_preview = FALSE;
  if (preview != NULL && preview->summary->extent != WK_EXTENT_WHOLE)
    job->options.preview (preview, job->options.user_data);
}

/* Only a format that takes a mapping has it in its key, so the source must tell first. */
static gboolean
settle_mapping (Job *job, WkSource **source, GError **error)
{
  const gboolean is_given = job->options.mapping != NULL;

  if (!is_given)
    job->options.mapping = job->beside = wk_load_find_mapping (job->path);
  if (job->options.mapping == NULL)
    return TRUE;
  *source = open_source (job, error);
  if (*source == NULL)
    return FALSE;
  if (!wk_import_takes_mapping (*source) ||
      (!is_given && !wk_load_is_mapping (job->beside, job->cancellable)))
    job->options.mapping = NULL;
  return TRUE;
}

static WkTrace *
run_job (Job *job, GError **error)
{
  g_autoptr (WkSource) source = NULL;
  g_autoptr (WkCacheEntry) entry = NULL;
  WkTrace *trace;
  const char *draft;

  if (!settle_mapping (job, &source, error))
    return NULL;
  if (job->fd >= 0 && !job->options.no_cache)
    entry = wk_cache_entry_new (job->path, job->fd, job->options.mapping);
  trace = entry != NULL ? wk_cache_entry_open (entry, job->cancellable) : NULL;
  if (trace != NULL || g_cancellable_set_error_if_cancelled (job->cancellable, error))
    return trace;
  if (source == NULL)
    source = open_source (job, error);
  if (source == NULL)
    return NULL;
  /* An archive may hold the mapping too, which is then part of the file's key already. */
  if (job->options.mapping == NULL && job->fd >= 0 && wk_source_member (source) != NULL &&
      wk_import_takes_mapping (source) && wk_load_is_mapping (job->path, job->cancellable))
    job->options.mapping = job->path;
  offer_preview (job, source);
  draft = entry != NULL ? wk_cache_entry_draft (entry) : NULL;
  trace = draft != NULL && job->options.flushes ? index_and_flush (job, source, draft, error)
                                                : index_source (job, source, draft, error);
  if (job->state.size > 0 && !wk_file_state_holds (&job->state, job->fd) &&
      !g_cancellable_is_cancelled (job->cancellable))
    {
      g_clear_pointer (&trace, wk_trace_unref);
      blame_change (error);
    }
  if (trace != NULL && draft != NULL)
    wk_cache_entry_publish (entry);
  if (trace == NULL)
    tell_where_room_lacks (error, draft != NULL);
  return trace;
}

WkTrace *
wk_load (const char *path, const WkLoadOptions *options, GCancellable *cancellable, GError **error)
{
  const gboolean is_input = g_str_equal (path, "-");
  Job job = { .path = path, .fd = -1, .cancellable = cancellable };
  struct stat status;
  WkTrace *trace;

  if (options != NULL)
    job.options = *options;
  /* Only a regular file is opened twice: a second reader would take a pipe's bytes. */
  if (!is_input && stat (path, &status) == 0 && S_ISREG (status.st_mode))
    job.fd = open (path, O_RDONLY | O_CLOEXEC);
  if (job.fd >= 0 && !wk_file_state_init (&job.state, job.fd))
    job.state.size = 0;
  trace = run_job (&job, error);
  g_free (job.beside);
  if (job.fd >= 0)
    close (job.fd);

  if (trace != NULL)
    report (&job, 1);
  else
    {
      g_autofree char *name = g_filename_display_name (path);

      g_prefix_error (error, "%s: ", is_input ? _("Standard input") : name);
    }
  return trace;
}

gboolean
wk_load_is_mapping (const char *path, GCancellable *cancellable)
{
  /* A pipe can be read only once. */
  g_autoptr (WkSource) source = g_file_test (path, G_FILE_TEST_IS_REGULAR)
                                    ? wk_source_open (path, wk_method_map_sniff, cancellable, NULL)
                                    : NULL;
  gsize length = 0;
  const guint8 *head = source != NULL ? wk_source_head (source, &length) : NULL;

  return length > 0 && wk_method_map_sniff (head, length);
}

char *
wk_load_find_mapping (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *usual = g_build_filename (folder, MAPPING_NAME, NULL);
  g_autoptr (GDir) listing = NULL;
  const char *name;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;
  if (g_file_test (usual, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&usual);
  listing = g_dir_open (folder, 0, NULL);
  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    if (g_ascii_strcasecmp (name, MAPPING_NAME) == 0)
      return g_build_filename (folder, name, NULL);
  return NULL;
}

const char *
wk_load_formats_hint (const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE) ||
      g_error_matches (error, WK_ERROR, WK_ERROR_LIMIT) ||
      g_error_matches (error, WK_ERROR, WK_ERROR_CHANGED))
    return "";
  return _("Wakeline opens Perfetto traces, Trace Event JSON, Systrace pages, trace.dat, the text of "
           "ftrace, atrace, trace-cmd and perf script, ART method traces, simpleperf’s protobuf, "
           "Matrix reports, and folded and DTrace stacks, also in gzip, zstd, xz, zip or tar.");
}

#include "wk-import.h"

#include <glib/gi18n.h>

#include "art/wk-art.h"
#include "matrix/wk-matrix.h"
#include "matrix/wk-method-map.h"
#include "perfetto/wk-perfetto.h"
#include "stacks/wk-stacks.h"
#include "systrace/wk-systrace.h"
#include "wk-error.h"
#include "wk-head.h"
#include "wk-message.h"
#include "json/wk-json.h"

typedef struct
{
  gboolean (*sniff) (const guint8 *head, gsize length);
  gboolean (*read) (WkImport *import, GError **error);
  /* Whether what it sniffs is surely a trace, and so the member to pick from an archive. */
  gboolean is_certain;
} Format;

static gboolean
refuse_mapping (WkImport *import, GError **error)
{
  g_set_error_literal (error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
                       _("This is Matrix’s method mapping, not a trace. Open the log with the "
                         "reports, and put this file beside it or give it with --mapping."));
  return FALSE;
}

/* The first that fits reads the source. */
static const Format formats[] = {
  { wk_art_sniff, wk_art_read, TRUE },
  { wk_simpleperf_sniff, wk_simpleperf_read, TRUE },
  { wk_perfetto_sniff, wk_perfetto_read, TRUE },
  { wk_systrace_sniff_page, wk_systrace_read_page, TRUE },
  { wk_systrace_sniff_html, wk_systrace_read_page, FALSE },
  { wk_json_sniff_trace, wk_json_read, TRUE },
  { wk_perf_sniff, wk_perf_read, TRUE },
  { wk_systrace_sniff_text, wk_systrace_read_text, TRUE },
  { wk_method_map_sniff, refuse_mapping, FALSE },
  { wk_matrix_sniff, wk_matrix_read, TRUE },
  { wk_folded_sniff, wk_folded_read, TRUE },
  { wk_matrix_sniff_log, wk_matrix_read, FALSE },
  { wk_dtrace_sniff, wk_dtrace_read, TRUE },
  { wk_json_sniff_any, wk_json_read, FALSE },
  { wk_folded_sniff_flat, wk_folded_read, FALSE },
};

/* What people may well try to open, so that the refusal can name it. The first that fits counts. */
static const struct
{
  const char *pattern;
  const char *cause;
} strangers[] = {
  { "\\A\\s*\\z", N_ ("The file is empty.") },
  /* simpleperf numbers its features from 128, where perf has none. */
  { "(?s)\\APERFILE2h\\x00{7}.{72}[^\\x00]",
    N_ ("This is a raw recording of simpleperf. Convert it with “simpleperf report-sample "
        "--protobuf --show-callchain -i perf.data -o perf.trace”, and open perf.trace.") },
  { "\\A(PERFILE2|2ELIFREP)",
    N_ ("This is a raw perf.data recording. Convert it on the machine that recorded it with “perf "
        "script --header -F +pid -i perf.data > perf.txt”, and open perf.txt.") },
  { "(?m)^sample:\\r*\\n  (event_type|time): ",
    N_ ("This is the text of “simpleperf report-sample”. Run that again with “--protobuf "
        "--show-callchain -o perf.trace”, and open perf.trace.") },
  { "\\A([^\\n\\r\\x00]*\\r){2}[^\\n\\x00]*\\z",
    N_ ("Its lines end in carriage returns alone. Save it with LF or CRLF line ends.") },
  { "\\A([^\\x00]\\x00){8}|\\A(\\x00[^\\x00]){8}",
    N_ ("This looks like UTF-16 text with no byte order mark. Save it as UTF-8.") },
  { "\\x00", N_ ("This is not a trace: it holds binary data of an unknown kind.") },
  { "", N_ ("This is not a trace: no line in its first 64 KiB is a trace event or header.") },
};

static const Format *
find_format (const guint8 *head, gsize length)
{
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].sniff (head, length))
      return &formats[i];
  return NULL;
}

gboolean
wk_import_accepts (const guint8 *head, gsize length)
{
  const Format *format = find_format (head, length);

  return format != NULL && format->is_certain;
}

gboolean
wk_import_takes_mapping (const WkSource *source)
{
  gsize length;
  const guint8 *head = wk_source_head (source, &length);
  const Format *format = length > 0 ? find_format (head, length) : NULL;

  return format != NULL && format->read == wk_matrix_read;
}

static void
refuse (const guint8 *head, gsize length, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (strangers); i++)
    if (wk_head_matches (strangers[i].pattern, head, length))
      {
        g_set_error_literal (error, WK_ERROR, i == 0 ? WK_ERROR_EMPTY : WK_ERROR_NOT_A_TRACE,
                             _(strangers[i].cause));
        return;
      }
}

static void
describe_source (const WkImport *import)
{
  WkSummary *summary = wk_builder_summary (import->builder);
  const char *damage = wk_source_damage (import->source);
  guint others = wk_source_other_members (import->source);

  summary->wrappings =
      wk_string_pool_add_string (import->strings, wk_source_wrappings (import->source));
  summary->member = wk_string_pool_add_string (import->strings, wk_source_member (import->source));
  if (damage != NULL)
    wk_builder_count_cause (import->builder, WK_FAULT_DAMAGED_WRAPPING, 1, damage);
  if (others > 0)
    wk_builder_count (import->builder, WK_FAULT_OTHER_MEMBERS, others, 0, NULL, 0);
}

/* Returns NULL unless the head is binary data that was taken for text and saved as UTF-16. */
static const char *
find_recoding (const WkSource *source, const guint8 *head, gsize length)
{
  if (!g_str_has_suffix (wk_source_wrappings (source), "UTF-16"))
    return NULL;
  for (gsize i = 0; i < length; i++)
    if (head[i] < '\a')
      return N_ ("This is binary data that was saved as UTF-16 text, which destroys it. "
                 "PowerShell’s “>” does that. Copy the file with “adb pull” instead.");
  return NULL;
}

/* Where the content was damaged before any event, that is the cause to name. */
static void
blame_damage (const char *damage, GError **error)
{
  if (damage == NULL || !(g_error_matches (*error, WK_ERROR, WK_ERROR_EMPTY) ||
                          g_error_matches (*error, WK_ERROR, WK_ERROR_NOT_A_TRACE)))
    return;
  g_clear_error (error);
  wk_message_blame (damage, error);
}

gboolean
wk_import_run (WkImport *import, GError **error)
{
  gsize length;
  const guint8 *head = wk_source_head (import->source, &length);
  const Format *format = length > 0 ? find_format (head, length) : NULL;
  const char *recoding = find_recoding (import->source, head, length);
  GError *failure = NULL;

  if (format == NULL)
    refuse (head, length, &failure);
  else if (format->read (import, &failure))
    {
      describe_source (import);
      return TRUE;
    }
  blame_damage (recoding != NULL ? recoding : wk_source_damage (import->source), &failure);
  g_propagate_error (error, failure);
  return FALSE;
}

/* A report is a tree in pre-order, with durations and no start times. Each call starts where its
 * previous sibling ended, or with its caller, so a call's own time comes after its callees'. */

#include "wk-matrix.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-head.h"
#include "wk-matrix-log.h"
#include "wk-method-map.h"

#define READING_SHARE 0.7
#define ROWS_BETWEEN_CHECKS 65536
#define CALLEES_PER_COSTLIER 3

#define BOM "(?:\\xef\\xbb\\xbf)?"
#define ROW_TAIL ", ?\\d++, ?\\d++, ?-?\\d++"
#define LINE_START "(?:\\A" BOM "|\\n)[ \\t]*+"
#define LINE_END "[ \\t\\r]*+(?:\\n|\\z)"

static gboolean
matches_any (const char *const *patterns, const guint8 *head, gsize length)
{
  /* Carriage returns alone for line ends are left to the refusal that says so. */
  if (memchr (head, '\0', MIN (length, 1024)) != NULL ||
      (memchr (head, '\n', length) == NULL && memchr (head, '\r', length - 1) != NULL))
    return FALSE;
  for (; *patterns != NULL; patterns++)
    if (wk_head_matches (*patterns, head, length))
      return TRUE;
  return FALSE;
}

/* Any table of four numbers looks like rows, but in few of Matrix's does a callee cost more than
 * its caller. */
static gboolean
costs_nest (const guint8 *head, gsize length)
{
  WkSpan lines = { (const char *) head, (const char *) head + length };
  WkMatrixRow caller = { .depth = G_MAXINT32 };
  guint n_callees = 0;
  guint n_costlier = 0;

  wk_span_skip (&lines, "\xef\xbb\xbf");
  while (!wk_span_is_empty (lines))
    {
      WkSpan line = wk_span_trim (wk_span_take_part (&lines, "\n"));
      WkMatrixRow row;

      if (!wk_matrix_take_row (&line, &row))
        continue;
      n_callees += row.depth > caller.depth;
      n_costlier += row.depth > caller.depth && row.cost > caller.cost;
      caller = row;
    }
  return n_costlier <= n_callees / CALLEES_PER_COSTLIER;
}

gboolean
wk_matrix_sniff (const guint8 *head, gsize length)
{
  static const char *const patterns[] = {
    "\\b0,1048574,\\d++,\\d",
    "stack[\\\\\"']++\\s*+:\\s*+[\\\\\"']++\\d++" ROW_TAIL,
    "\\|\\*[ \\t]++\\.*+\\d++ \\d++ \\d|>> maybe happens (?:Jank|ANR)|Trace_EvilMethod",
    NULL,
  };
  static const char *const rows[] = {
    LINE_START "0" ROW_TAIL LINE_END "\\s*+1" ROW_TAIL LINE_END,
    NULL,
  };

  return matches_any (patterns, head, length) ||
         (matches_any (rows, head, length) && costs_nest (head, length));
}

gboolean
wk_matrix_sniff_log (const guint8 *head, gsize length)
{
  static const char *const rows[] = {
    "\\A" BOM "\\s*+(?:\\d\\d?" ROW_TAIL LINE_END "\\s*+){2}",
    "\\A" BOM "\\s*+0" ROW_TAIL LINE_END,
    NULL,
  };
  static const char *const patterns[] = {
    LINE_START
    "(?:\\x1b\\[[\\d;]++m)?(?:--------- beginning of |(?:\\[ )?(?:\\d{4}-)?\\d\\d-\\d\\d "
    "\\d\\d:\\d\\d:\\d\\d\\.\\d{3}|[VDIWEF]/[^\\n:]++: |[VDIWEF]\\([ \\d:]++\\) )",
    "\"logcatMessages\"|Trace_(?:FPS|StartUp)|\\bMatrix\\.(?:\\w+Tracer|TracePlugin)\\b",
    NULL,
  };

  return matches_any (patterns, head, length) ||
         (matches_any (rows, head, length) && costs_nest (head, length));
}

typedef struct
{
  guint32 depth; /* as written */
  WkTime end;    /* by its own cost */
} OpenCall;

typedef struct
{
  WkImport *import;
  const WkMatrixRow *rows;
  WkMethods *methods;
  GArray *open;
  WkRecord record; /* of the report's thread; its time is how far the layout has come */
  WkEventId n_events;
} Layout;

static void
leave_from (Layout *layout, guint32 depth, const WkMatrixReport *report)
{
  WkBuilder *builder = layout->import->builder;
  GArray *open = layout->open;
  WkRecord *record = &layout->record;

  record->kind = WK_RECORD_METHOD_EXIT;
  record->flags = WK_RECORD_USER | WK_RECORD_SAME_EVENT;
  record->method.name = 0;
  while (open->len > 0 && g_array_index (open, OpenCall, open->len - 1).depth >= depth)
    {
      const WkTime end = g_array_index (open, OpenCall, open->len - 1).end;

      if (end < record->time)
        wk_builder_count (builder, WK_FAULT_CALLER_STRETCHED, 1, report->line, NULL, 0);
      record->time = MAX (record->time, end);
      wk_builder_add (builder, record, 1);
      g_array_set_size (open, open->len - 1);
    }
}

static void
enter (Layout *layout, const WkMatrixRow *row, const WkMatrixReport *report)
{
  WkBuilder *builder = layout->import->builder;
  GArray *open = layout->open;
  WkRecord *record = &layout->record;
  const guint32 method = wk_methods_find (layout->methods, row->id);
  const OpenCall call = { row->depth, record->time + MAX (row->cost, 0) * WK_MSEC };

  if (row->depth > (open->len > 0 ? g_array_index (open, OpenCall, open->len - 1).depth + 1 : 0))
    wk_builder_count (builder, WK_FAULT_DEPTH_JUMP, 1, report->line, NULL, 0);
  g_array_append_val (open, call);
  record->kind = WK_RECORD_METHOD_ENTER;
  record->flags = WK_RECORD_USER;
  record->place = wk_matrix_place (method, row->cost);
  record->method.name = wk_methods_at (layout->methods, method)->name;
  record->method.more_calls = MAX (row->count, 1) - 1;
  wk_builder_add (builder, record, 1);
  layout->n_events++;
}

static gboolean
check (const Layout *layout, GError **error)
{
  if (layout->record.time > WK_TIME_MAX - G_MAXINT32 * WK_MSEC)
    {
      g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                           _("The reports add up to more than 146 years, which is the limit."));
      return FALSE;
    }
  return layout->n_events % ROWS_BETWEEN_CHECKS != 0 ||
         (!g_cancellable_set_error_if_cancelled (layout->import->cancellable, error) &&
          wk_builder_check (layout->import->builder, error));
}

/* A key is ids, each followed by a bar or a newline. */
static WkStringId
find_blamed (const Layout *layout, WkStringId key)
{
  g_autofree char *text = wk_string_pool_dup (layout->import->strings, key);
  WkSpan rest = wk_span_of (text);
  guint64 id;
  const guint32 method =
      wk_span_take_unsigned (&rest, &id) ? wk_methods_find (layout->methods, id) : WK_NONE;

  return method != WK_NONE ? wk_methods_at (layout->methods, method)->name : 0;
}

static gboolean
lay_out (Layout *layout, const WkMatrixDraft *draft, WkStringId process, GError **error)
{
  WkImport *import = layout->import;
  WkMatrixReport report = draft->report;

  layout->record.tid = wk_builder_declare_thread (
      import->builder, wk_text_id (report.process != 0 ? report.process : process),
      wk_text_id (wk_string_pool_add_string (import->strings, "main")));
  report.utid = wk_builder_find_thread (import->builder, layout->record.tid);
  report.method = find_blamed (layout, report.key);
  report.first_event = layout->n_events;
  report.range.start = layout->record.time;
  for (guint64 i = draft->first_row; i < draft->first_row + draft->n_rows; i++)
    {
      leave_from (layout, layout->rows[i].depth, &report);
      if (!check (layout, error))
        return FALSE;
      enter (layout, &layout->rows[i], &report);
    }
  leave_from (layout, 0, &report);
  report.range.end = layout->record.time;
  if (report.cost < 0)
    report.cost = report.range.end - report.range.start;
  WK_FILE_WRITER_PUT (wk_trace_writer_table (import->writer, WK_TABLE_MATRIX_REPORTS),
                      WkMatrixReport, report);
  return TRUE;
}

static gboolean
name_methods (Layout *layout, const GArray *drafts, GError **error)
{
  const WkImport *import = layout->import;
  WkMethods *methods = layout->methods;
  guint32 dispatch;

  for (guint i = 0; i < drafts->len; i++)
    {
      const WkMatrixDraft *draft = &g_array_index (drafts, WkMatrixDraft, i);

      for (guint64 row = 0; row < draft->n_rows; row++)
        wk_methods_place (methods, layout->rows[draft->first_row + row].id);
    }
  dispatch = wk_methods_find (methods, WK_MATRIX_DISPATCH);
  if (dispatch != WK_NONE)
    wk_methods_name (methods, dispatch, wk_span_of ("android.os.Handler"),
                     wk_span_of ("dispatchMessage"), wk_span_of ("(Landroid.os.Message;)V"));
  if (import->mapping != NULL && !wk_method_map_apply (methods, import, error))
    return FALSE;
  wk_methods_finish (methods, import,
                     import->mapping != NULL ? WK_FAULT_UNMAPPED_ID : WK_FAULT_NO_MAPPING, FALSE);
  return TRUE;
}

/* For reports that name none: the one that all others name, if there is such a one. */
static WkStringId
usual_process (const WkImport *import, const GArray *drafts)
{
  WkStringId found = 0;

  for (guint i = 0; i < drafts->len && found != WK_NONE; i++)
    {
      const WkStringId process = g_array_index (drafts, WkMatrixDraft, i).report.process;

      if (process != 0)
        found = found == 0 || found == process ? process : WK_NONE;
    }
  return found != 0 && found != WK_NONE ? found
                                        : wk_string_pool_add_string (import->strings, "Matrix");
}

static gboolean
build (WkImport *import, WkMatrixLog *log, GError **error)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenCall));
  const WkStringId process = usual_process (import, log->drafts);
  g_auto (WkMethods) methods;
  Layout layout = { import, NULL, &methods, open };
  WkMapping rows = { 0 };
  gboolean done;

  wk_methods_init (&methods, import->strings);
  layout.record = (WkRecord){
    .pid = WK_NO_ID,
    .event = wk_string_pool_add_string (import->strings, "matrix_call"),
    .cpu = WK_NO_CPU,
    .method.thread_time = -1,
  };
  done = wk_file_writer_map (&log->rows, &rows, error);
  layout.rows = rows.data;
  done = done && name_methods (&layout, log->drafts, error);
  for (guint i = 0; done && i < log->drafts->len; i++)
    done = lay_out (&layout, &g_array_index (log->drafts, WkMatrixDraft, i), process, error);
  wk_mapping_clear (&rows);
  return done;
}

static gboolean
refuse_empty (const WkSummary *summary, GError **error)
{
  const char *cause = _("This log holds no Matrix report with a method stack.");

  if (summary->faults[WK_FAULT_CUT_FILE].count > 0)
    cause = _("The file is cut short before its first event.");
  else if (summary->faults[WK_FAULT_REPORT_EMPTY].count > 0)
    cause =
        _("None of the Matrix reports here has a method stack. Only slow methods, ANRs and slow "
              "startups have one, and only in a build that Matrix’s plugin has instrumented.");
  g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY, cause);
  return FALSE;
}

gboolean
wk_matrix_read (WkImport *import, GError **error)
{
  g_auto (WkMatrixLog) log = { 0 };
  g_auto (WkFeed) feed = { 0 };
  WkSummary *summary;

  import->builder = wk_builder_new (import->writer, import->strings, WK_BUILDER_STREAMING, error);
  if (import->builder == NULL || !wk_matrix_log_init (&log, import, error))
    return FALSE;
  wk_feed_init (&feed, import->source, import, READING_SHARE);
  wk_matrix_read_lines (&log, &feed);
  if (!wk_feed_check (&feed, error))
    return FALSE;

  summary = wk_builder_summary (import->builder);
  summary->format = wk_string_pool_add_string (import->strings, WK_MATRIX_FORMAT);
  summary->source_size = feed.n_read;
  summary->clock = WK_CLOCK_SYNTHETIC;
  summary->extent = feed.hit_limit ? WK_EXTENT_PREVIEW : WK_EXTENT_WHOLE;
  return log.drafts->len > 0 ? build (import, &log, error) : refuse_empty (summary, error);
}

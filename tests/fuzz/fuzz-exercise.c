/* What a load lets through can still break whoever reads the trace. Asking everything would take
 * ten times as long as the load, so each input gets one of the costly questions. A trace that is
 * long enough for sums to overflow gets them all. */

#include "fuzz.h"
#include "wk-call-tree.h"
#include "wk-details.h"
#include "wk-event-reader.h"
#include "wk-export.h"
#include "wk-facts.h"
#include "wk-findings.h"
#include "wk-notices.h"
#include "wk-painter.h"
#include "wk-sql-catalog.h"
#include "wk-sql-query.h"
#include "wk-stats.h"

#define MOST_EVENTS 64
#define N_DETAILS 4
#define N_TABLES 6
#define PICTURE_SIDE 400

static void
run_query (WkTrace *trace, const char *sql)
{
  g_autoptr (WkSqlQuery) query = wk_sql_query_new (trace, sql, NULL);
  const WkCell *row;

  if (!wk_sql_query_start (query, NULL))
    return;
  while (wk_sql_query_next (query, &row, NULL) && row != NULL)
    ;
}

static void
read_events (WkTrace *trace, guint32 choice)
{
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);
  guint count;

  for (guint i = 0; i < MIN (trace->n_events, MOST_EVENTS); i++)
    {
      const WkEventId event = (choice + i) % trace->n_events;
      const char *line = wk_event_reader_line (reader, event, NULL);

      g_assert_true (line == NULL || g_utf8_validate (line, -1, NULL));
      wk_event_reader_arguments (reader, event, &count, NULL);
    }
}

static void
ask_info (WkTrace *trace, guint32 choice)
{
  g_array_unref (wk_trace_notices (trace));
  g_array_unref (wk_trace_facts (trace));
  g_array_unref (wk_trace_sources (trace));
  wk_findings_free (wk_findings_new (trace, NULL));
}

static void
ask_sql (WkTrace *trace, guint32 choice)
{
  g_autoptr (GString) sql = g_string_new (NULL);
  guint count = 1;

  while (wk_sql_tables[count] != NULL)
    count++;
  for (guint i = 0; i < N_TABLES; i++)
    {
      g_string_printf (sql, "SELECT * FROM %s LIMIT 100",
                       wk_sql_tables[(choice + i) % count]->name);
      run_query (trace, sql->str);
    }
}

static void
describe (WkTrace *trace, WkSelectionKind kind, guint32 choice, guint32 count)
{
  if (count > 0)
    wk_details_free (wk_details_new (trace, &(WkSelection){ kind, choice % count }, NULL));
}

static void
ask_details (WkTrace *trace, guint32 choice)
{
  for (guint i = 0; i < N_DETAILS; i++)
    describe (trace, WK_SELECTION_ROW, choice + i * (trace->n_rows / N_DETAILS + 1), trace->n_rows);
  describe (trace, WK_SELECTION_EVENT, choice, trace->n_events);
  describe (trace, WK_SELECTION_THREAD, choice, trace->n_threads);
  describe (trace, WK_SELECTION_PROCESS, choice, trace->n_processes);
}

static void
ask_calls (WkTrace *trace, guint32 choice)
{
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);

  for (guint i = 0; i < sources->len; i++)
    {
      const WkCallSource *source = sources->pdata[i];
      WkCallRequest request = wk_call_request (trace, source);
      g_autoptr (WkCalls) calls = NULL;

      request.measure = source->measures[choice % source->n_measures].kind;
      calls = wk_calls_new (trace, &request, NULL, NULL);
      if (calls != NULL)
        wk_call_tree_unref (wk_call_tree_new (calls, WK_TREE_TOP_DOWN, NULL, NULL));
    }
}

static void
ask_stats (WkTrace *trace, guint32 choice)
{
  for (WkStatsKind kind = 0; kind < WK_N_STATS_KINDS; kind++)
    {
      g_autoptr (WkStats) stats =
          wk_stats_new (trace, kind, wk_trace_range (trace), NULL, NULL, NULL);

      for (guint i = 0;
           stats != NULL && wk_stats_n_rows (stats) > 0 && i < wk_stats_n_columns (stats); i++)
        wk_stats_cell (stats, choice % wk_stats_n_rows (stats), i);
    }
}

static void
ask_picture (WkTrace *trace, guint32 choice)
{
  static WkPainter *painter;
  static cairo_surface_t *surface;
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkSceneSpec spec = { wk_view_opening (trace), PICTURE_SIDE, PICTURE_SIDE };
  g_autoptr (WkScene) scene = NULL;

  if (painter == NULL)
    {
      painter = wk_painter_new (NULL);
      surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, PICTURE_SIDE, PICTURE_SIDE);
    }
  wk_layout_set_groups_expanded (layout, TRUE);
  scene = wk_scene_new (layout, &spec);
  wk_painter_paint (painter, scene, surface);
}

static void
ask_export (WkTrace *trace, guint32 choice)
{
  const WkExportRequest request = {
    .trace = trace,
    .range = wk_trace_range (trace),
    .format = choice % 2 == 0 ? WK_EXPORT_JSON : WK_EXPORT_FTRACE,
  };
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  WkExportResult result;

  if (request.range.start < request.range.end && wk_export_check (trace, request.format, NULL))
    wk_export (&request, stream, &result, NULL, NULL);
}

/* What every reader takes for granted. */
static void
check_lanes (const WkTrace *trace)
{
  for (const WkLane *lane = trace->lanes; lane != NULL && lane < trace->lanes + trace->n_lanes;
       lane++)
    for (WkRow row = lane->first; row < lane->end; row++)
      {
        g_assert_true (row == lane->first ||
                       wk_row_start (trace, row) >= wk_row_end (trace, row - 1));
        g_assert_cmpint (wk_row_end (trace, row), >=, wk_row_start (trace, row));
      }
}

void
fuzz_exercise (WkTrace *trace, guint32 choice)
{
  static void (*const questions[]) (WkTrace * trace, guint32 choice) = {
    ask_info, ask_sql, ask_details, ask_calls, ask_stats, ask_picture, ask_export,
  };
  const WkRange range = wk_trace_range (trace);

  check_lanes (trace);
  read_events (trace, choice);
  for (guint i = 0; i < G_N_ELEMENTS (questions); i++)
    if (i == choice % G_N_ELEMENTS (questions) || range.end - range.start > WK_TIME_MAX / 2)
      questions[i](trace, choice / G_N_ELEMENTS (questions));
}

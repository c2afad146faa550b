/* Tallies frames and startups. Each counts, whole, in the range in which it starts. */

#include <glib/gi18n.h>

#include "wk-compare-private.h"
#include "wk-lookup.h"
#include "wk-phases.h"
#include "wk-three-way.h"

#define HUNDRED 100

typedef struct
{
  WkTime duration;
  WkRow row;
} Frame;

/* The frames of the processes of one name. */
typedef struct
{
  WkStemId process;
  GArray *frames[WK_N_SIDES]; /* (element-type Frame): in time order */
  guint32 n_unfinished[WK_N_SIDES];
} App;

static const struct
{
  guint percent;
  const char *id;
  const char *title;
} percentiles[] = {
  { 50, "p50", N_ ("Median") },
  { 90, "p90", N_ ("90th percentile") },
  { 95, "p95", N_ ("95th percentile") },
  { 99, "p99", N_ ("99th percentile") },
};

/* ---- Frames ---- */

static void
clear_app (gpointer data)
{
  App *app = data;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    g_array_unref (app->frames[side]);
}

static App *
find_app (GArray *apps, WkIdMap *places, WkStemId process)
{
  if (wk_id_map_get (places, process) == WK_ID_MAP_ABSENT)
    {
      const App app = { process,
                        { g_array_new (FALSE, FALSE, sizeof (Frame)),
                          g_array_new (FALSE, FALSE, sizeof (Frame)) } };

      wk_id_map_set (places, process, apps->len);
      g_array_append_val (apps, app);
    }
  return &g_array_index (apps, App, wk_id_map_get (places, process));
}

static void
list_frames (WkScan *scan, WkSide side, GArray *apps, WkIdMap *places)
{
  WkComparison *comparison = scan->comparison;
  const WkTrace *trace = comparison->request.traces[side];
  const WkRange range = comparison->request.ranges[side];

  comparison->has[WK_COMPARE_FRAME][side] = comparison->has[WK_COMPARE_LATE][side] =
      trace->n_frames > 0;
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const WkRows rows = wk_track_all_rows (trace, trace->processes[upid].frames);
      App *app;

      if (rows.first == rows.end || !wk_compare_includes (&comparison->request, side, upid))
        continue;
      app = find_app (apps, places,
                      wk_compare_track_names (&comparison->request, side, comparison->stems,
                                              &trace->tracks[trace->processes[upid].frames])
                          .process);
      for (WkRow row = rows.first; row < rows.end; row++)
        {
          const Frame frame = { wk_row_duration (trace, row), row };

          if (!(trace->data[row].flags & WK_ROW_DRAWN) || wk_row_start (trace, row) < range.start ||
              wk_row_start (trace, row) >= range.end)
            continue;
          if (frame.duration < 0)
            app->n_unfinished[side]++;
          else
            g_array_append_val (app->frames[side], frame);
        }
    }
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  const WkTime first = ((const Frame *) a)->duration;
  const WkTime second = ((const Frame *) b)->duration;

  return WK_THREE_WAY (first, second);
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkTrace *trace = user_data;
  const WkTime first = wk_row_start (trace, ((const Frame *) a)->row);
  const WkTime second = wk_row_start (trace, ((const Frame *) b)->row);

  return WK_THREE_WAY (first, second);
}

/* Interpolates as the statistics do. The row is of the nearest frame that is no shorter. */
static Frame
find_percentile (const GArray *sorted, guint percent)
{
  const Frame *frames = (const Frame *) sorted->data;
  const guint64 place = (guint64) (MAX (sorted->len, 1) - 1) * percent;
  const guint64 low = place / HUNDRED;
  const guint64 high = low + (place % HUNDRED > 0);
  WkAmount gap;

  if (sorted->len == 0)
    return (Frame){ 0, WK_NONE };
  gap = frames[high].duration - frames[low].duration;
  return (Frame){ frames[low].duration +
                      (WkTime) ((gap * (place % HUNDRED) + HUNDRED / 2) / HUNDRED),
                  frames[high].row };
}

static guint
part_of (const GArray *frames, guint place)
{
  return (guint64) place * WK_N_PARTS / frames->len;
}

/* A percentile above the median is judged by how many frames of each side pass that of both. */
static void
add_percentiles (WkScan *scan, const App *app, const WkTally *all)
{
  const WkOwner owner = wk_scan_owner (scan, WK_COMPARE_FRAME, app->process, 0);
  g_autoptr (GArray) before = g_array_copy (app->frames[WK_BEFORE]);
  g_autoptr (GArray) after = g_array_copy (app->frames[WK_AFTER]);
  g_autoptr (GArray) both = g_array_append_vals (g_array_copy (before), after->data, after->len);

  g_array_sort (before, compare_durations);
  g_array_sort (after, compare_durations);
  g_array_sort (both, compare_durations);
  for (guint i = 0; i < G_N_ELEMENTS (percentiles); i++)
    {
      const WkTime threshold = find_percentile (both, percentiles[i].percent).duration;
      WkEntry *entry = wk_scan_fixed_entry (scan, &owner, percentiles[i].id,
                                            _(percentiles[i].title),
                                               i == 0 ? WK_TEST_DURATIONS : WK_TEST_SHARE);

      for (WkSide side = 0; side < WK_N_SIDES; side++)
        {
          const GArray *frames = app->frames[side];
          const Frame found =
              find_percentile (side == WK_BEFORE ? before : after, percentiles[i].percent);
          WkTally *tally = &entry->sides[side];

          *tally = all[side];
          tally->figures.figure = found.duration;
          tally->figures.example = found.row;
          for (guint j = 0; j < frames->len; j++)
            tally->parts[part_of (frames, j)] +=
                g_array_index (frames, Frame, j).duration > threshold;
        }
    }
}

static void
add_late_frames (WkScan *scan, const App *app, WkSide side, WkEntry **entries)
{
  const WkTrace *trace = scan->comparison->request.traces[side];
  const WkOwner owner = wk_scan_owner (scan, WK_COMPARE_LATE, app->process, 0);
  const GArray *frames = app->frames[side];

  for (guint i = 0; i < frames->len; i++)
    {
      const Frame *frame = &g_array_index (frames, Frame, i);
      WkQuestion question;
      WkCause cause;

      if (!(trace->data[frame->row].flags & WK_ROW_LATE) || wk_scan_must_stop (scan))
        continue;
      question = wk_question_of_frame (trace, frame->row);
      cause = wk_why_cause (trace, &question, NULL);
      if (entries[cause] == NULL)
        entries[cause] = wk_scan_fixed_entry (scan, &owner, wk_cause_id (cause),
                                              wk_cause_title (cause), WK_TEST_SHARE);
      for (guint j = 0; j < 2; j++)
        {
          WkTally *tally = &entries[j == 0 ? cause : WK_N_CAUSES]->sides[side];

          wk_tally_add (tally, frame->row, frame->duration, frame->duration);
          tally->figures.figure++;
          tally->parts[part_of (frames, i)]++;
        }
    }
}

static void
add_app (WkScan *scan, const App *app)
{
  const WkOwner of_late = wk_scan_owner (scan, WK_COMPARE_LATE, app->process, 0);
  WkTally all[WK_N_SIDES] = { 0 };
  WkEntry *late[WK_N_CAUSES + 1] = { NULL }; /* by cause, and then of all causes */

  if (app->frames[WK_BEFORE]->len + app->frames[WK_AFTER]->len == 0)
    return;
  late[WK_N_CAUSES] =
      wk_scan_fixed_entry (scan, &of_late, "all", _("All late frames"), WK_TEST_SHARE);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      g_array_sort_with_data (app->frames[side], compare_starts,
                              scan->comparison->request.traces[side]);
      for (guint i = 0; i < app->frames[side]->len; i++)
        {
          const Frame *frame = &g_array_index (app->frames[side], Frame, i);

          wk_tally_add (&all[side], frame->row, frame->duration, frame->duration);
        }
      all[side].figures.n_unfinished = app->n_unfinished[side];
      add_late_frames (scan, app, side, late);
    }
  add_percentiles (scan, app, all);

  for (guint i = 0; i < G_N_ELEMENTS (late); i++)
    for (WkSide side = 0; side < WK_N_SIDES && late[i] != NULL; side++)
      late[i]->sides[side].figures.count = app->frames[side]->len;
}

void
wk_scan_frames (WkScan *scan)
{
  g_autoptr (GArray) apps = g_array_new (FALSE, FALSE, sizeof (App));
  g_auto (WkIdMap) places = { 0 };

  g_array_set_clear_func (apps, clear_app);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    list_frames (scan, side, apps, &places);
  for (guint i = 0; i < apps->len && !wk_scan_must_stop (scan); i++)
    add_app (scan, &g_array_index (apps, App, i));
}

/* ---- Startups ---- */

static void
add_to_mean (WkEntry *entry, WkSide side, WkRow row, WkTime time)
{
  WkTally *tally = &entry->sides[side];

  wk_tally_add (tally, row, time, time);
  tally->figures.figure = (tally->own + tally->figures.count / 2) / tally->figures.count;
}

static void
add_startup (WkScan *scan, WkSide side, const WkStartup *startup)
{
  WkStems *stems = scan->comparison->stems;
  const WkTrace *trace = scan->comparison->request.traces[side];
  const char *type = wk_startup_type_id (startup->type);
  const WkOwner of_phases =
      wk_scan_owner (scan, WK_COMPARE_STARTUP,
                     wk_stems_add (stems, wk_startup_package (trace, startup), WK_STEM_EXACT),
                     wk_stems_add (stems, type != NULL ? type : "", WK_STEM_EXACT));
  const WkOwner of_causes =
      wk_scan_owner (scan, WK_COMPARE_STARTUP_CAUSE, of_phases.process, of_phases.thread);
  const WkQuestion question = wk_question_of_startup (trace, startup);
  WkStartupPart parts[WK_MOST_PHASES];
  const guint n_parts = wk_startup_parts (trace, startup, parts);
  const WkRow row = wk_startup_row (startup);
  WkTime totals[WK_N_CAUSES];

  add_to_mean (wk_scan_fixed_entry (scan, &of_phases, "all", _("Whole start"), WK_TEST_DURATIONS),
                                    side, row, startup->range.end - startup->range.start);
  for (guint i = 0; i < n_parts; i++)
    add_to_mean (
        wk_scan_fixed_entry (scan, &of_phases, parts[i].id, parts[i].title, WK_TEST_DURATIONS),
        side, parts[i].row != WK_NONE ? parts[i].row : row,
        parts[i].range.end - parts[i].range.start);

  if (question.n_legs == 0)
    return;
  wk_why_cause (trace, &question, totals);
  for (WkCause cause = 0; cause < WK_N_CAUSES; cause++)
    add_to_mean (wk_scan_fixed_entry (scan, &of_causes, wk_cause_id (cause), wk_cause_title (cause),
                                      WK_TEST_DURATIONS),
                 side, row, totals[cause]);
}

void
wk_scan_startups (WkScan *scan, WkSide side)
{
  WkComparison *comparison = scan->comparison;
  const WkCompareRequest *request = &comparison->request;
  const WkTrace *trace = request->traces[side];

  for (guint i = 0; i < trace->n_startups && !wk_scan_must_stop (scan); i++)
    {
      const WkStartup *startup = &trace->startups[i];

      if (!wk_compare_includes_startup (request, side, startup))
        continue;
      comparison->has[WK_COMPARE_STARTUP][side] = comparison->has[WK_COMPARE_STARTUP_CAUSE][side] =
          TRUE;
      add_startup (scan, side, startup);
    }
}

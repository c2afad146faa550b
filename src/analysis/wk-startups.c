/* An app's starts. system_server marks them in one of three ways, by Android's version:
 *
 *   13 on     async "launchingActivity#ID", then an instant "launchingActivity#ID:completed…:PKG"
 *   10 to 12  "MetricsLogger:launchObserverNotifyIntentStarted", then async "launching: PKG"
 *   up to 9   async "launching: PKG"; a hot start has only the app's "activityResume"
 *
 * The slices on the app's main thread then tell how much had to be done. */

#include <string.h>

#include "wk-derive.h"
#include "wk-landmarks.h"
#include "wk-three-way.h"

#define LAUNCH "launchingActivity#"
#define COMPLETED ":completed"
#define OBSERVER "MetricsLogger:launchObserverNotify"
#define INTENT OBSERVER "IntentStarted"
#define FINISHED OBSERVER "ActivityLaunchFinished"

/* How far from a launch's end its verdict is written, and from its start its intent. */
#define VERDICT_REACH WK_SEC
#define INTENT_REACH (5 * WK_SEC)
/* The app's own slices are at the top of the stack, or nearly. */
#define APP_DEPTH 3

/* A slice in which system_server tells of a launch. */
typedef struct
{
  WkTime start;
  WkRow row;
  WkUpid server;
} Sign;

/* What spares each launch a visit to every thread: a long trace has thousands of both. */
typedef struct
{
  const WkTrace *trace;
  WkRange *active; /* by upid: holds the starts of all slices of its main thread */
  GArray *signs;   /* by start */
} Finder;

static WkRange
span_of_starts (const WkTrace *trace, WkTrackId track)
{
  WkRange span = { WK_TIME_MAX, -WK_TIME_MAX };
  const WkLane *lane;

  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    span = (WkRange){ MIN (span.start, wk_row_start (trace, lane->first)),
                      MAX (span.end, wk_row_start (trace, lane->end - 1) + 1) };
  return span;
}

static Finder *
finder_new (const WkTrace *trace)
{
  Finder *finder = g_new (Finder, 1);

  *finder = (Finder){ trace, g_new (WkRange, trace->n_processes),
                      g_array_new (FALSE, FALSE, sizeof (Sign)) };
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    finder->active[upid] =
        span_of_starts (trace, wk_trace_thread_track (trace, trace->processes[upid].main_thread,
                                                      WK_TRACK_THREAD_SLICES));
  return finder;
}

static void
finder_free (Finder *finder)
{
  g_free (finder->active);
  g_array_unref (finder->signs);
  g_free (finder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Finder, finder_free)

static void
collect_thread_signs (Finder *finder, WkUpid server, WkUtid utid)
{
  const WkTrace *trace = finder->trace;
  const WkRows rows =
      wk_track_all_rows (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES));

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      const char *name = wk_slice_name (trace, row);

      if ((*name == *LAUNCH && g_str_has_prefix (name, LAUNCH)) ||
          (*name == *OBSERVER && g_str_has_prefix (name, OBSERVER)))
        g_array_append_vals (finder->signs, &(Sign){ wk_row_start (trace, row), row, server }, 1);
    }
}

/* Of signs with one start, the outermost comes last. */
static int
compare_signs (gconstpointer a, gconstpointer b)
{
  const Sign *first = a;
  const Sign *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  return WK_THREE_WAY (second->row, first->row);
}

static void
collect_signs (Finder *finder, const GArray *launches)
{
  const WkTrace *trace = finder->trace;
  g_autoptr (GHashTable) servers = g_hash_table_new (NULL, NULL);

  g_array_set_size (finder->signs, 0);
  for (guint i = 0; i < launches->len; i++)
    {
      const WkUpid server =
          wk_row_track (trace, g_array_index (launches, WkStartup, i).launch)->owner;
      const WkThreads threads = wk_process_threads (trace, server);

      if (g_hash_table_add (servers, GUINT_TO_POINTER (server)))
        for (guint32 at = 0; at < threads.count; at++)
          collect_thread_signs (finder, server, threads.utids[at]);
    }
  g_array_sort (finder->signs, compare_signs);
}

/* Returns the last sign of @server to start in @range with a name from @prefix. */
static WkRow
find_sign (const Finder *finder, WkUpid server, WkRange range, const char *prefix)
{
  const Sign *signs = (const Sign *) finder->signs->data;
  guint end = 0;

  for (guint high = finder->signs->len; end < high;)
    {
      const guint middle = end + (high - end) / 2;

      if (signs[middle].start < range.end)
        end = middle + 1;
      else
        high = middle;
    }
  for (guint i = end; i-- > 0 && signs[i].start >= range.start;)
    if (signs[i].server == server &&
        g_str_has_prefix (wk_slice_name (finder->trace, signs[i].row), prefix))
      return signs[i].row;
  return WK_NONE;
}

/* ---- The app's side ---- */

static guint
find_steps (const WkTrace *trace, WkUtid main_thread, WkRange range, WkRow *steps)
{
  static const char *const names[WK_N_STARTUP_STEPS][2] = {
    [WK_STARTUP_BIND] = { "bindApplication" },
    [WK_STARTUP_CREATE] = { "activityStart", "performCreate:" },
    [WK_STARTUP_RESUME] = { "activityResume", "performResume:" },
  };
  guint count = 0;

  for (guint step = 0; step < WK_N_STARTUP_STEPS; step++)
    {
      steps[step] = WK_NONE;
      for (guint i = 0; steps[step] == WK_NONE && i < 2 && names[step][i] != NULL; i++)
        steps[step] =
            wk_thread_find_slice (trace, main_thread, APP_DEPTH, range, names[step][i], FALSE);
      count += steps[step] != WK_NONE;
    }
  return count;
}

/* Returns the score of the best process that has the package's name, or that has not, if it beats
 * @best. */
static guint
find_best_process (const Finder *finder, WkStartup *startup, gboolean is_named, guint best)
{
  const WkTrace *trace = finder->trace;
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const WkProcess *process = &trace->processes[upid];
      WkRow steps[WK_N_STARTUP_STEPS];
      guint score;

      /* With no slice in the launch, it can win only by its name, and only if it is the first. */
      if ((best > 0 || !is_named) && (finder->active[upid].start > startup->range.end ||
                                      finder->active[upid].end <= startup->range.start))
        continue;
      if (wk_process_runs_package (trace, upid, wk_startup_package (trace, startup)) != is_named)
        continue;
      score = find_steps (trace, process->main_thread, startup->range, steps);
      if (is_named)
        score += score > 0 ? 2 * WK_N_STARTUP_STEPS : 1;
      else if (score < WK_N_STARTUP_STEPS)
        score = 0;
      if (score <= best)
        continue;
      best = score;
      startup->upid = upid;
      memcpy (startup->steps, steps, sizeof steps);
    }
  return best;
}

/* A process that has the package's name wins. One that began in the launch may have no name yet. */
static void
find_app (const Finder *finder, WkStartup *startup)
{
  const guint best = find_best_process (finder, startup, TRUE, 0);

  if (best < WK_N_STARTUP_STEPS)
    find_best_process (finder, startup, FALSE, best);
}

static WkRow
find_first_frame (const WkTrace *trace, WkUpid upid, WkTime after)
{
  const WkTrackId track = upid != WK_NONE ? trace->processes[upid].frames : WK_NONE;
  WkRow found = WK_NONE;
  const WkLane *lane;

  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    {
      WkRow row = wk_lane_first_from (trace, lane, after);

      while (row < lane->end && !(trace->data[row].flags & WK_ROW_DRAWN))
        row++;
      if (row < lane->end &&
          (found == WK_NONE || wk_row_start (trace, row) < wk_row_start (trace, found)))
        found = row;
    }
  return found;
}

static void
add_startup (const WkTrace *trace, WkStartup *startup, GArray *startups)
{
  const WkRow *steps = startup->steps;
  WkTime ready = startup->range.start;

  for (guint step = WK_N_STARTUP_STEPS; step-- > 0;)
    if (steps[step] != WK_NONE)
      ready = MAX (ready, wk_row_start (trace, steps[step]));
  startup->frame = find_first_frame (trace, startup->upid, ready);
  if (startup->frame != WK_NONE && startup->launch != WK_NONE &&
      wk_row_start (trace, startup->frame) >= startup->range.end)
    startup->frame = WK_NONE;

  if (startup->type == WK_STARTUP_UNKNOWN && steps[WK_STARTUP_RESUME] != WK_NONE)
    {
      startup->type = WK_STARTUP_HOT;
      if (steps[WK_STARTUP_CREATE] != WK_NONE)
        startup->type = steps[WK_STARTUP_BIND] != WK_NONE ? WK_STARTUP_COLD : WK_STARTUP_WARM;
    }
  g_array_append_vals (startups, startup, 1);
}

static WkStartup
blank_startup (WkRange range, WkRow launch)
{
  return (WkStartup){ range, .launch = launch, .upid = WK_NONE,
                      .steps = { WK_NONE, WK_NONE, WK_NONE } };
}

/* ---- system_server's side ---- */

static WkRow
find_verdict (const Finder *finder, const WkStartup *startup)
{
  const WkTrace *trace = finder->trace;
  g_autofree char *prefix = g_strconcat (wk_slice_name (trace, startup->launch), COMPLETED, NULL);

  return find_sign (finder, wk_row_track (trace, startup->launch)->owner,
                    (WkRange){ startup->range.start, startup->range.end + VERDICT_REACH }, prefix);
}

static gboolean
has_verdicts (const Finder *finder, const GArray *launches)
{
  for (guint i = 0; i < launches->len; i++)
    if (find_verdict (finder, &g_array_index (launches, WkStartup, i)) != WK_NONE)
      return TRUE;
  return FALSE;
}

/* Returns FALSE if the launch came to nothing. */
static gboolean
read_verdict (const Finder *finder, WkStartup *startup)
{
  const WkTrace *trace = finder->trace;
  const WkRow verdict = find_verdict (finder, startup);
  const char *name = verdict != WK_NONE ? wk_slice_name (trace, verdict) : NULL;
  const char *rest = name != NULL ? strstr (name, COMPLETED) + strlen (COMPLETED) : "";
  const char *colon = strchr (rest, ':');

  if (colon == NULL || g_str_has_prefix (rest, "-same-process"))
    return FALSE;
  for (WkStartupType type = WK_STARTUP_COLD; *rest == '-' && type <= WK_STARTUP_HOT; type++)
    if (g_str_has_prefix (rest + 1, wk_startup_type_id (type)))
      startup->type = type;
  startup->text = trace->data[verdict].slice.name;
  startup->package_at = colon + 1 - name;
  return TRUE;
}

/* @alone is the time between the launches before and after it. Returns FALSE if it was cancelled.
 */
static gboolean
read_old_launch (const Finder *finder, WkRange alone, WkStartup *startup)
{
  const WkTrace *trace = finder->trace;
  const WkUpid server = wk_row_track (trace, startup->launch)->owner;
  const WkTime until =
      MIN (MAX (alone.end, startup->range.end), startup->range.end + VERDICT_REACH);
  const WkTime start = startup->range.start;
  const WkRow intent = find_sign (
      finder, server, (WkRange){ MAX (alone.start, start - INTENT_REACH), start + 1 }, INTENT);

  if (intent != WK_NONE)
    startup->range.start = wk_row_start (trace, intent);
  startup->text = trace->data[startup->launch].slice.name;
  startup->package_at = strlen (WK_LAUNCHING);
  return intent == WK_NONE ||
         find_sign (finder, server, (WkRange){ start, until }, FINISHED) != WK_NONE;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const WkTime first = ((const WkStartup *) a)->range.start;
  const WkTime second = ((const WkStartup *) b)->range.start;

  return WK_THREE_WAY (first, second);
}

static GArray *
find_launches (const WkTrace *trace, const char *prefix)
{
  GArray *launches = g_array_new (FALSE, FALSE, sizeof (WkStartup));

  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    {
      WkRows rows;

      if (trace->tracks[id].type != WK_TRACK_PROCESS_ASYNC ||
          !g_str_has_prefix (wk_trace_string (trace, trace->tracks[id].name), prefix))
        continue;
      rows = wk_track_all_rows (trace, id);
      for (WkRow row = rows.first; row < rows.end; row++)
        {
          const WkStartup launch = blank_startup (wk_row_range (trace, row), row);

          if (wk_row_duration (trace, row) > 0 &&
              g_str_has_prefix (wk_slice_name (trace, row), prefix))
            g_array_append_val (launches, launch);
        }
    }
  g_array_sort (launches, compare_starts);
  return launches;
}

/* Returns whether any began at an intent. */
static gboolean
add_launches (const Finder *finder, const GArray *launches, gboolean are_old, GArray *startups)
{
  const WkTrace *trace = finder->trace;
  WkTime previous_end = -WK_TIME_MAX;
  gboolean saw_intent = FALSE;

  for (guint i = 0; i < launches->len; i++)
    {
      WkStartup startup = g_array_index (launches, WkStartup, i);
      const WkRange alone = { previous_end,
                              i + 1 < launches->len
                                  ? g_array_index (launches, WkStartup, i + 1).range.start
                                  : WK_TIME_MAX };
      const gboolean counts =
          are_old ? read_old_launch (finder, alone, &startup) : read_verdict (finder, &startup);

      saw_intent |= startup.range.start != wk_row_start (trace, startup.launch);
      previous_end = startup.range.end;
      if (!counts)
        continue;
      find_app (finder, &startup);
      add_startup (trace, &startup, startups);
    }
  return saw_intent;
}

static gboolean
is_in_any (const GArray *startups, guint count, WkTime time)
{
  for (guint i = 0; i < count; i++)
    if (wk_range_overlap (g_array_index (startups, WkStartup, i).range, time, time + 1) > 0)
      return TRUE;
  return FALSE;
}

static void
add_bare_resumes (const WkTrace *trace, GArray *startups)
{
  /* Each ends with a frame, and the search reads every name. */
  const WkStringId resume =
      trace->n_frames > 0 ? wk_trace_find_string (trace, "activityResume") : WK_NONE;
  const guint n_launched = startups->len;

  for (WkUpid upid = 0; resume != WK_NONE && upid < trace->n_processes; upid++)
    {
      const WkLane *lane =
          wk_thread_lane (trace, trace->processes[upid].main_thread, WK_TRACK_THREAD_SLICES);

      for (WkRow row = lane != NULL ? lane->first : 0; lane != NULL && row < lane->end; row++)
        {
          WkStartup startup = blank_startup (wk_row_range (trace, row), WK_NONE);
          WkRow frame;

          if (trace->data[row].slice.name != resume ||
              is_in_any (startups, n_launched, wk_row_start (trace, row)))
            continue;
          frame = find_first_frame (trace, upid, wk_row_start (trace, row));
          if (frame == WK_NONE ||
              wk_row_start (trace, frame) > wk_row_end (trace, row) + VERDICT_REACH)
            continue;
          startup.range.end = wk_row_end (trace, frame);
          startup.upid = upid;
          startup.text = trace->processes[upid].name;
          startup.steps[WK_STARTUP_RESUME] = row;
          add_startup (trace, &startup, startups);
        }
    }
}

/* Returns whether these launches are all the startups there can be. */
static gboolean
add_launched (const WkTrace *trace,
              const GArray *launches,
              const GArray *old_launches,
              GArray *startups)
{
  g_autoptr (Finder) finder = finder_new (trace);

  collect_signs (finder, launches);
  /* Android 12 has the newer slice, but not yet its verdict. */
  if (has_verdicts (finder, launches))
    {
      add_launches (finder, launches, FALSE, startups);
      return TRUE;
    }
  collect_signs (finder, old_launches);
  return add_launches (finder, old_launches, TRUE, startups) || launches->len > 0;
}

GArray *
wk_find_startups (const WkTrace *trace)
{
  GArray *startups = g_array_new (FALSE, FALSE, sizeof (WkStartup));
  g_autoptr (GArray) launches = find_launches (trace, LAUNCH);
  g_autoptr (GArray) old_launches = find_launches (trace, WK_LAUNCHING);

  if (launches->len + old_launches->len == 0 ||
      !add_launched (trace, launches, old_launches, startups))
    add_bare_resumes (trace, startups);
  g_array_sort (startups, compare_starts);
  return startups;
}

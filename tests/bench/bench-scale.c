/* Usage: bench-scale USUAL EXTREME
 * Holds the load of an extreme trace to that of a usual one, and then does with it what a user
 * would. It fails if any of that fails or takes too much memory. It empties the cache of indexes.
 */

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "wk-bench-tour.h"
#include "wk-cache.h"
#include "wk-findings.h"
#include "wk-load.h"
#include "wk-search.h"
#include "wk-sql-query.h"
#include "wk-stats.h"

#define MOST_PER_BYTE 1.5
#define MOST_REOPEN 0.1 /* times the usual load */
#define RUNS 3
#define SAMPLE_INTERVAL_US 5000

/* ---- Memory ---- */

static int peak_mb; /* atomic */

static gpointer
watch_memory (gpointer unused)
{
  for (;; g_usleep (SAMPLE_INTERVAL_US))
    {
      const int now = (int) wk_bench_memory_mb ("self");

      if (now > g_atomic_int_get (&peak_mb))
        g_atomic_int_set (&peak_mb, now);
    }
  return NULL;
}

static WkElapsed
begin_step (void)
{
  malloc_trim (0);
  g_atomic_int_set (&peak_mb, (int) wk_bench_memory_mb ("self"));
  return wk_bench_now ();
}

static gboolean
end_step (const char *name, WkElapsed start, guint64 results, const GError *error)
{
  const WkElapsed taken = wk_bench_since (start);
  const int peak = g_atomic_int_get (&peak_mb);

  g_print ("  %-18s %9.0f ms %9.0f ms of CPU %5d MB %10" G_GUINT64_FORMAT " results  %s%s\n", name,
           taken.wall, taken.process, peak, results, error != NULL ? error->message : "",
           peak > WK_BENCH_MOST_MEMORY_MB ? "MISSED" : "");
  return error == NULL && peak <= WK_BENCH_MOST_MEMORY_MB;
}

/* ---- What a user does. Each returns how many results it has. ---- */

static guint64
search (WkTrace *trace, const char *text, GError **error)
{
  g_autoptr (WkSearch) found = wk_search_new (trace, text, NULL, error);
  g_autoptr (WkMatchList) list = found != NULL ? wk_match_list_new (found, NULL, error) : NULL;

  return list != NULL ? wk_search_count (found) : 0;
}

static guint64
search_arguments (WkTrace *trace, const char *text, GError **error)
{
  g_autoptr (WkSearch) names = wk_search_new (trace, text, NULL, error);
  g_autoptr (WkSearch) all =
      names != NULL ? wk_search_with_arguments (names, NULL, NULL, error) : NULL;

  return all != NULL ? wk_search_count (all) : 0;
}

static guint64
sum_up (WkTrace *trace, const char *unused, GError **error)
{
  guint64 rows = 0;

  for (WkStatsKind kind = 0; kind < WK_N_STATS_KINDS; kind++)
    {
      g_autoptr (WkStats) stats =
          wk_stats_new (trace, kind, wk_trace_range (trace), NULL, NULL, error);

      if (stats == NULL)
        break;
      rows += wk_stats_n_rows (stats);
    }
  return rows;
}

static guint64
survey (WkTrace *trace, const char *unused, GError **error)
{
  g_autoptr (WkFindings) findings = wk_findings_new (trace, NULL);

  return findings->all->len;
}

static guint64
ask (WkTrace *trace, const char *sql, GError **error)
{
  g_autoptr (WkSqlQuery) query = wk_sql_query_new (trace, sql, NULL);
  const WkCell *row;
  guint64 rows = 0;

  if (wk_sql_query_start (query, error))
    while (wk_sql_query_next (query, &row, error) && row != NULL)
      rows++;
  return rows;
}

static const struct
{
  const char *name;
  guint64 (*run) (WkTrace *trace, const char *argument, GError **error);
  const char *argument;
} steps[] = {
  { "search", search, "a" },
  { "search arguments", search_arguments, "item/b" },
  { "statistics", sum_up },
  { "findings", survey },
  { "SQL: slices", ask, "SELECT name, sum(dur) FROM slice GROUP BY 1 ORDER BY 2 DESC LIMIT 100" },
  { "SQL: threads", ask,
    "SELECT tid, sum(dur) FROM sched JOIN thread USING (utid) GROUP BY utid ORDER BY 2" },
  { "SQL: counters", ask, "SELECT track_id, max(value) FROM counter GROUP BY 1" },
};

static gboolean
use (WkTrace *trace)
{
  WkElapsed start = begin_step ();
  const WkTourTimes tour = wk_tour_time_painting (trace, 1);
  gboolean ok = end_step ("zoom", start, WK_TOUR_FRAMES, NULL);

  g_print ("  %-18s %9.2f x the yardstick\n", "repaint, p99", tour.p99.wall / tour.yardstick.wall);
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autoptr (GError) error = NULL;
      guint64 results;

      start = begin_step ();
      results = steps[i].run (trace, steps[i].argument, &error);
      ok &= end_step (steps[i].name, start, results, error);
    }
  return ok;
}

/* ---- Loading ---- */

static void
read_into_page_cache (const char *path)
{
  static char buffer[1024 * 1024];
  FILE *file = fopen (path, "rbe");

  if (file == NULL)
    g_error ("Cannot read %s", path);
  while (fread (buffer, sizeof buffer, 1, file) == 1)
    ;
  (void) fclose (file);
}

static WkElapsed
time_opening (const char *path)
{
  const WkElapsed start = wk_bench_now ();
  WkTrace *trace = wk_bench_load (path);
  const WkElapsed taken = wk_bench_since (start);

  wk_trace_unref (trace);
  return taken;
}

static WkElapsed
time_load (const char *path)
{
  read_into_page_cache (path);
  wk_cache_clear ();
  return time_opening (path);
}

/* The file has an index. */
static double
time_reopening (const char *path)
{
  WkElapsed times[RUNS];

  for (guint i = 0; i < RUNS; i++)
    times[i] = time_opening (path);
  return wk_bench_percentile (times, RUNS, 50).wall;
}

typedef struct
{
  WkElapsed first;
  WkElapsed median;
} Loads;

static Loads
time_loads (const char *path)
{
  WkElapsed times[RUNS];

  for (guint i = 0; i < RUNS; i++)
    times[i] = time_load (path);
  return (Loads){ times[0], wk_bench_percentile (times, RUNS, 50) };
}

static gboolean
compare (const char *usual_path, const char *extreme_path)
{
  const WkElapsed usual_load = time_loads (usual_path).median;
  const double usual_reopen = time_reopening (usual_path);
  g_autoptr (WkTrace) usual = wk_bench_load (usual_path);
  const WkElapsed start = begin_step ();
  const Loads loads = time_loads (extreme_path);
  const double reopen = time_reopening (extreme_path);
  g_autoptr (WkTrace) trace = wk_bench_load (extreme_path);
  const double larger = (double) trace->summary->source_size / (double) usual->summary->source_size;
  gboolean ok = end_step ("all loads", start, trace->n_events, NULL);

  g_print ("  %.0f MB, %u CPUs, %u threads, %u rows, %u strings\n"
           "  A load takes %.0f ms, the usual %.0f ms; reopening %.1f ms, the usual %.1f ms\n"
           "  Per byte, its CPU time is %.2f x the usual, and the first load alone %.2f x\n",
           (double) trace->summary->source_size / 1e6, trace->n_cpus, trace->n_threads,
           trace->n_rows, trace->n_strings, loads.median.wall, usual_load.wall, reopen,
           usual_reopen, loads.median.process / usual_load.process / larger,
           loads.first.wall / usual_load.wall / larger);
  ok &= wk_bench_meets ("per byte", loads.median.wall / usual_load.wall / larger, MOST_PER_BYTE,
                        "x the usual");
  ok &= wk_bench_meets ("reopen", reopen / usual_load.wall, MOST_REOPEN, "x the usual load");
  return use (trace) && ok;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    {
      g_printerr ("Usage: bench-scale USUAL EXTREME\n");
      return WK_BENCH_EXIT_USAGE;
    }
  g_thread_unref (g_thread_new ("memory", watch_memory, NULL));
  return compare (argv[1], argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
}

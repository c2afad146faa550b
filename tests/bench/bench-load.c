/* Holds loading to its targets. Times are multiples of what md5sum takes on the same file in the
 * same run, on two cores, so that they mean the same on any machine. */

#include <errno.h>
#include <gio/gio.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "wk-bench.h"
#include "wk-remove.h"

#define MOST_REOPEN 0.1

#define CORES 2
#define RUNS 3
#define LARGER 10 /* times the size, for memory alone */
#define SAMPLE_INTERVAL_MS 5
#define MB 1e6

#define EXIT_SKIPPED 77

typedef struct
{
  char *real;   /* the trace to repeat, in $WK_SHARED; NULL to simulate one */
  char *maker;  /* or a program that takes a size and a path */
  char *format; /* of a simulated trace, or NULL for text */
  int size;     /* copies of that, or else megabytes */
  int larger;
  double most_load;
  char *trace;
  char *cache;
} Bench;

typedef struct
{
  double seconds;
  double peak_mb;
} Cost;

typedef struct
{
  char *pid;
  gboolean exited;
  Cost cost;
} Watch;

static void
keep_to_two_cores (void)
{
  cpu_set_t cpus;
  int kept = 0;

  if (sched_getaffinity (0, sizeof cpus, &cpus) != 0)
    return;
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    if (CPU_ISSET (cpu, &cpus) && ++kept > CORES)
      CPU_CLR (cpu, &cpus);
  sched_setaffinity (0, sizeof cpus, &cpus);
}

static gboolean
sample_memory (gpointer data)
{
  Watch *watch = data;
  const double now = wk_bench_memory_mb (watch->pid);

  watch->cost.peak_mb = MAX (watch->cost.peak_mb, now);
  return G_SOURCE_CONTINUE;
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  ((Watch *) data)->exited = TRUE;
}

/* Lowers .seconds and raises .peak_mb of @cost to what @argv takes. */
static gboolean
measure (const char *const *argv, Cost *cost, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (GSubprocess) process =
      g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_STDOUT_SILENCE, error);
  Watch watch = { .cost = *cost };
  guint sampler;

  if (process == NULL)
    return FALSE;
  watch.pid = g_strdup (g_subprocess_get_identifier (process));
  sampler = g_timeout_add (SAMPLE_INTERVAL_MS, sample_memory, &watch);
  g_subprocess_wait_async (process, NULL, on_exited, &watch);
  while (!watch.exited)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (sampler);
  g_free (watch.pid);

  cost->seconds = MIN (cost->seconds, (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC);
  cost->peak_mb = watch.cost.peak_mb;
  if (g_subprocess_wait_check (process, NULL, error))
    return TRUE;
  g_prefix_error (error, "%s: ", argv[0]);
  return FALSE;
}

static char *
shared_path (const char *name)
{
  return g_build_filename (g_getenv ("WK_SHARED"), name, NULL);
}

static gboolean
make_trace (const Bench *bench, int amount, GError **error)
{
  g_autofree char *tile = shared_path ("tools/tile-trace");
  g_autofree char *source = shared_path (bench->real);
  g_autofree char *copies = g_strdup_printf ("%d", amount);
  g_autofree char *size = g_strdup_printf ("%dM", amount);
  const char *const real[] = { tile, source, copies, bench->trace, NULL };
  const char *const simulated[] = { g_getenv ("WK_TRACEGEN"),
                                    "--size",
                                    size,
                                    "--format",
                                    bench->format != NULL ? bench->format : "ftrace",
                                    "-o",
                                    bench->trace,
                                    NULL };
  const char *const made[] = { bench->maker, copies, bench->trace, NULL };
  const char *const *unreal = bench->maker != NULL ? made : simulated;
  g_autoptr (GMappedFile) file = NULL;
  Cost cost = { 0 };

  if (!measure (bench->real != NULL ? real : unreal, &cost, error))
    return FALSE;

  /* Writing it back to the disk would otherwise compete with the load. */
  if (!measure ((const char *const[]){ "sync", bench->trace, NULL }, &cost, error))
    return FALSE;
  file = g_mapped_file_new (bench->trace, FALSE, error);
  if (file != NULL)
    g_print ("%s trace of %.0f MB\n", bench->real != NULL ? "Real" : "Simulated",
             (double) g_mapped_file_get_length (file) / MB);
  return file != NULL;
}

/* Returns whether all targets were met; @error is set only if they could not be measured. */
static gboolean
run (const Bench *bench, GError **error)
{
  const char *const md5sum[] = { "md5sum", bench->trace, NULL };
  const char *const info[] = { g_getenv ("WK_CLI"), "info", bench->trace, NULL };
  Cost yardstick = { G_MAXDOUBLE };
  Cost load = { G_MAXDOUBLE };
  Cost reopen = { G_MAXDOUBLE };
  Cost larger = { G_MAXDOUBLE };
  gboolean ok;

  if (!make_trace (bench, bench->size, error))
    return FALSE;
  for (int i = 0; i < RUNS; i++)
    {
      if (!measure (md5sum, &yardstick, error) || !measure (info, &load, error) ||
          !measure (info, &reopen, error))
        return FALSE;
      wk_test_remove (bench->cache);
    }
  g_print ("  %-8s %7.3f s\n", "md5sum", yardstick.seconds);
  ok = wk_bench_meets ("load", load.seconds / yardstick.seconds, bench->most_load, "x md5sum");
  ok &= wk_bench_meets ("reopen", reopen.seconds / yardstick.seconds, MOST_REOPEN, "x md5sum");
  ok &= wk_bench_meets ("memory", load.peak_mb, WK_BENCH_MOST_MEMORY_MB, "MB");

  if (!make_trace (bench, bench->larger * bench->size, error) || !measure (info, &larger, error))
    return FALSE;
  return wk_bench_meets ("memory", larger.peak_mb, WK_BENCH_MOST_MEMORY_MB, "MB") && ok;
}

static int
run_in_new_folder (Bench *bench)
{
  /* Not in /tmp, which may be memory. */
  g_autofree char *folder = g_canonicalize_filename ("bench-load-XXXXXX", NULL);
  g_autofree char *real_trace = shared_path (bench->real);
  g_autoptr (GError) error = NULL;
  gboolean ok;

  if (bench->real != NULL && !g_file_test (real_trace, G_FILE_TEST_EXISTS))
    {
      g_print ("Skipped: there is no %s\n", real_trace);
      return EXIT_SKIPPED;
    }
  if (g_mkdtemp (folder) == NULL)
    {
      g_printerr ("Cannot make %s: %s\n", folder, g_strerror (errno));
      return EXIT_FAILURE;
    }
  bench->trace = g_build_filename (folder, "trace", NULL);
  bench->cache = g_build_filename (folder, "cache", NULL);
  g_setenv ("XDG_CACHE_HOME", bench->cache, TRUE);
  keep_to_two_cores ();

  ok = run (bench, &error);
  if (error != NULL)
    g_printerr ("%s\n", error->message);
  wk_test_remove (folder);
  g_free (bench->trace);
  g_free (bench->cache);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  Bench bench = { .size = 300, .larger = LARGER, .most_load = 2.2 };
  const GOptionEntry entries[] = {
    { "size", 0, 0, G_OPTION_ARG_INT, &bench.size, "Megabytes (300), or copies of a real trace",
      "N" },
    { "real", 0, 0, G_OPTION_ARG_FILENAME, &bench.real, "Repeat this trace of $WK_SHARED", "PATH" },
    { "maker", 0, 0, G_OPTION_ARG_FILENAME, &bench.maker, "Make the trace with this", "PROGRAM" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &bench.format, "Simulate this format (ftrace)", "NAME" },
    { "larger", 0, 0, G_OPTION_ARG_INT, &bench.larger, "Times the size, for memory alone (10)",
      "N" },
    { "most", 0, 0, G_OPTION_ARG_DOUBLE, &bench.most_load, "The target, in times md5sum (2.2)",
      "X" },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("- measure loading");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error))
    {
      g_printerr ("%s\n", error->message);
      return WK_BENCH_EXIT_USAGE;
    }
  if (bench.size < 1 || bench.larger < 1 || bench.size > G_MAXINT / bench.larger / 2)
    {
      g_printerr ("--size or --larger is out of range\n");
      return WK_BENCH_EXIT_USAGE;
    }
  if (!g_getenv ("WK_CLI") || !g_getenv ("WK_TRACEGEN") || !g_getenv ("WK_SHARED"))
    {
      g_printerr ("Run this with `meson test --benchmark`, which says where the programs are\n");
      return WK_BENCH_EXIT_USAGE;
    }
  return run_in_new_folder (&bench);
}

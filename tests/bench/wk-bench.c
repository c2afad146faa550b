#include "wk-bench.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "wk-load.h"

#define MB 1e6
#define KIB 1024

static double
read_clock (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (double) time.tv_sec * 1e3 + (double) time.tv_nsec / 1e6;
}

WkElapsed
wk_bench_now (void)
{
  return (WkElapsed){ read_clock (CLOCK_MONOTONIC), read_clock (CLOCK_THREAD_CPUTIME_ID),
                      read_clock (CLOCK_PROCESS_CPUTIME_ID) };
}

WkElapsed
wk_bench_since (WkElapsed start)
{
  const WkElapsed now = wk_bench_now ();

  return (WkElapsed){ now.wall - start.wall, now.thread - start.thread,
                      now.process - start.process };
}

static int
compare_doubles (const void *first, const void *second)
{
  const double a = *(const double *) first;
  const double b = *(const double *) second;

  return (a > b) - (a < b);
}

static double
percentile (double *values, guint count, guint percent)
{
  qsort (values, count, sizeof *values, compare_doubles);
  return values[(count * percent + 99) / 100 - 1];
}

WkElapsed
wk_bench_percentile (const WkElapsed *times, guint count, guint percent)
{
  g_autofree double *wall = g_new (double, count);
  g_autofree double *thread = g_new (double, count);
  g_autofree double *process = g_new (double, count);

  for (guint i = 0; i < count; i++)
    {
      wall[i] = times[i].wall;
      thread[i] = times[i].thread;
      process[i] = times[i].process;
    }
  return (WkElapsed){ percentile (wall, count, percent), percentile (thread, count, percent),
                      percentile (process, count, percent) };
}

/* Shared memory counts too, so that an index in a RAM-backed folder cannot pass for files. */
double
wk_bench_memory_mb (const char *process)
{
  static const char *const fields[] = { "RssAnon:", "RssShmem:" };
  g_autofree char *path = g_build_filename ("/proc", process, "status", NULL);
  g_autofree char *status = NULL;
  double kib = 0;

  if (!g_file_get_contents (path, &status, NULL, NULL))
    return 0;
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      const char *field = strstr (status, fields[i]);

      if (field != NULL)
        kib += g_ascii_strtod (field + strlen (fields[i]), NULL);
    }
  return kib * KIB / MB;
}

double
wk_bench_stolen_ms (void)
{
  const guint column = 8;
  g_autofree char *text = NULL;
  guint64 ticks = 0;

  if (!g_file_get_contents ("/proc/stat", &text, NULL, NULL))
    return 0;
  char *at = text + strlen ("cpu");

  for (guint i = 0; i < column; i++)
    ticks = g_ascii_strtoull (at, &at, 10);
  return 1000.0 * (double) ticks / (double) sysconf (_SC_CLK_TCK);
}

gboolean
wk_bench_meets (const char *what, double value, double target, const char *unit)
{
  g_print ("  %-8s %7.3f %-8s (at most %g)%s\n", what, value, unit, target,
           value <= target ? "" : "  MISSED");
  return value <= target;
}

WkTrace *
wk_bench_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  WkTrace *trace = wk_load (path, NULL, NULL, &error);

  if (trace == NULL)
    {
      g_printerr ("%s\n", error->message);
      exit (EXIT_FAILURE);
    }
  return trace;
}

int
wk_bench_main (int argc, char **argv, gboolean (*report) (WkTrace *trace))
{
  g_autoptr (WkTrace) trace = NULL;

  if (argc != 2)
    {
      g_printerr ("Usage: %s FILE\n", argv[0]);
      return WK_BENCH_EXIT_USAGE;
    }
  trace = wk_bench_load (argv[1]);
  return report (trace) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* What the benchmarks share: clocks, memory, and holding a figure to its target. */

#pragma once

#include "wk-trace.h"

#define WK_BENCH_EXIT_USAGE 2
#define WK_BENCH_MOST_MEMORY_MB 256.0

/* Milliseconds. Other work on the machine disturbs the last two less. */
typedef struct
{
  double wall;
  double thread;  /* in which the calling thread ran */
  double process; /* in which any thread ran */
} WkElapsed;

WkElapsed wk_bench_now (void);
WkElapsed wk_bench_since (WkElapsed start);

/* Ranks each of the clocks on its own. */
WkElapsed wk_bench_percentile (const WkElapsed *times, guint count, guint percent);

/* The anonymous memory of @process, a pid or "self"; 0 if it has ended. */
double wk_bench_memory_mb (const char *process);

/* For how long, since it started, this virtual machine's cores have waited for their host. */
double wk_bench_stolen_ms (void);

/* Prints @value beside its target, and returns whether it is at most that. */
gboolean wk_bench_meets (const char *what, double value, double target, const char *unit);

/* Ends the program if @path cannot be loaded. */
WkTrace *wk_bench_load (const char *path);

/* The main () of a benchmark whose one argument is a trace. It fails unless @report returns TRUE.
 */
int wk_bench_main (int argc, char **argv, gboolean (*report) (WkTrace *trace));

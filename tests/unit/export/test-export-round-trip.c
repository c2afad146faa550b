/* The statistics of a range are the same in a trace and in its export. */

#include "export-support.h"

#define IGNORING(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct
{
  const char *source; /* tracegen's arguments, or a file of the corpus */
  guint n_ranges;
} Case;

/* The first is the whole trace. Every other one has its edges on events, where ties are. */
static WkRange
choose_range (const WkTrace *trace, GRand *random, guint number)
{
  const WkRange whole = wk_trace_range (trace);
  const gint32 count = (gint32) trace->n_events;
  const gint32 first = g_rand_int_range (random, 0, count);
  const gint32 length = g_rand_int_range (random, 0, count) >> number % 12;
  const gint32 last = MIN (count - 1, first + length);
  WkRange range = { wk_event_time (trace, first), wk_event_time (trace, last) };

  if (number == 0)
    return whole;
  if (number % 2 == 0)
    range = (WkRange){ range.start - g_rand_int_range (random, 0, 5000),
                       range.end + g_rand_int_range (random, 0, 5000) };
  range.start = MAX (range.start, whole.start);
  range.end = CLAMP (range.end, range.start + 1, whole.end);
  return range;
}

/* docs/sharing.md says why each ignored column may differ. */
static guint
compare (WkTrace *trace, WkTrace *copy, WkRange range, gboolean is_json, guint *n_rows)
{
  const struct
  {
    WkStatsKind kind;
    const char *const *ignored;
  } tables[] = {
    { WK_STATS_CPU, IGNORING ("cluster") },
    { WK_STATS_PROCESS, is_json ? IGNORING ("") : IGNORING ("process") },
    { WK_STATS_THREAD, is_json ? IGNORING ("") : IGNORING ("thread", "process") },
    { WK_STATS_STATE, IGNORING ("") },
    { WK_STATS_THREAD_STATE, IGNORING ("thread", "process") },
    { WK_STATS_SLICE, IGNORING ("") },
    { WK_STATS_COUNTER,
      is_json ? IGNORING ("name", "type", "unit", "process", "pid", "cpu") : IGNORING ("process") },
    { WK_STATS_LOCK, IGNORING ("process") },
  };
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    count += count_differences (trace, copy, tables[i].kind, range, tables[i].ignored, n_rows);
  return count;
}

static void
the_range_has_the_same_figures (void **state)
{
  const Case *test = *state;
  g_autoptr (WkTrace) trace = g_str_has_prefix (test->source, "corpus/")
                                  ? wk_test_load_shared (test->source)
                                  : wk_test_simulate (test->source);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash (test->source));
  const guint n_formats = wk_export_check (trace, WK_EXPORT_FTRACE, NULL) ? 2 : 1;
  guint n_failures = 0;
  guint n_rows = 0;

  for (guint i = 0; i < test->n_ranges; i++)
    {
      const WkRange range = choose_range (trace, random, i);

      for (guint format = 0; format < n_formats; format++)
        {
          const char *name = format == 0 ? "part.json" : "part.txt";
          g_autoptr (WkTrace) copy = export_and_load (trace, range, name);

          if (compare (trace, copy, range, format == 0, &n_rows) == 0)
            continue;
          print_error ("in %s of %s --from %" G_GINT64_FORMAT "ns --to %" G_GINT64_FORMAT "ns\n",
                       name, test->source, range.start, range.end);
          n_failures++;
        }
    }
  assert_int_equal (n_failures, 0);
  assert_true (n_rows > 0);
}

int
main (void)
{
  static const Case cases[] = {
    { "--seed 1 --frames 12", 24 },
    { "--seed 2 --frames 12 --all-causes --format systrace", 12 },
    { "--seed 3 --frames 12 --reuse-ids --threads 60", 12 },
    { "--seed 4 --frames 12 --format ftrace-bare", 12 },
    { "--seed 5 --frames 12 --format perfetto", 12 },
    { "--seed 6 --frames 12 --format perfetto-timeline", 12 },
    { "--seed 7 --frames 12 --format perfetto-compact --reuse-ids", 12 },
    { "--seed 8 --frames 12 --format json", 12 },
    { "corpus/systrace/list-jank.html.gz", 6 },
    { "corpus/systrace/launcher.html.gz", 6 },
    { "corpus/systrace/flutter.html.gz", 6 },
    { "corpus/systrace/surfaceflinger.html", 12 },
    { "corpus/systrace/youtube.txt", 12 },
    { "corpus/systrace/atrace-z.ctrace", 12 },
    { "corpus/stalls/stalls.txt", 24 },
    { "corpus/stalls/latency-format.txt", 12 },
    { "corpus/stalls/trace-cmd-report.txt", 12 },
    { "corpus/stalls/no-tgid.txt", 12 },
    { "corpus/stalls/v7.dat", 12 },
    { "corpus/stalls/compressed.pftrace", 12 },
    { "corpus/ftrace/syscalls.txt", 12 },
    { "corpus/ftrace/overrun.txt", 12 },
    { "corpus/ftrace/trace-cmd-raw.txt", 12 },
    { "corpus/ftrace/arm-idle-v6.dat.gz", 6 },
    { "corpus/ftrace/function-graph.txt", 12 },
    { "corpus/perfetto/pixel6a-startup.pftrace", 6 },
    { "corpus/perfetto/pixel7-frames.perfetto-trace", 6 },
    { "corpus/perfetto/android12-perf-log.pftrace", 6 },
    { "corpus/perfetto/memory.pftrace", 6 },
    { "corpus/perfetto/power-rails.pftrace", 6 },
    { "corpus/perfetto/gpu-counters.pftrace", 6 },
    { "corpus/perfetto/chrome.pftrace", 6 },
    { "corpus/json/chrome-big.json.gz", 12 },
    { "corpus/json/chrome-flows.json.gz", 12 },
    { "corpus/json/clang.json", 12 },
    { "corpus/json/pytorch.json.gz", 12 },
    { "corpus/json/viztracer.json", 12 },
    { "corpus/calls/art-classic.trace.gz", 6 },
  };
  struct CMUnitTest tests[G_N_ELEMENTS (cases)];

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    tests[i] = (struct CMUnitTest){ cases[i].source, the_range_has_the_same_figures,
                                    .initial_state = (void *) &cases[i] };
  return cmocka_run_group_tests (tests, NULL, NULL);
}

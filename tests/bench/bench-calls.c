/* Times the trees of a trace against its load, in one run, and prints JSON. It fails if, in any
 * measure, the merge and all three trees together cost more. All times are CPU time; the load's is
 * of all its threads. */

#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

#include "wk-bench.h"
#include "wk-call-tree.h"
#include "wk-load.h"

#define N_CALLS 10000000
#define N_METHODS 20000
#define N_THREADS 8
#define MOST_DEPTH 60
#define RECORDS_PER_TURN 1000
#define VARIED_CALLEES 20
#define HEADER_SIZE 32

/* ---- An ART trace: version 3, with two clocks ---- */

static void
put (FILE *file, guint64 value, gsize size)
{
  value = GUINT64_TO_LE (value);
  fwrite_unlocked (&value, size, 1, file);
}

typedef struct
{
  guint32 methods[MOST_DEPTH + 1];
  guint depth;
  guint32 clock;
} Thread;

/* A method has a few callees, of which the first is the likeliest. Or it has many that are all as
 * likely, so that few stacks come twice. */
static guint32
pick_callee (GRand *random, guint32 caller, gboolean varied)
{
  const guint32 nth = varied ? g_rand_int_range (random, 0, VARIED_CALLEES)
                             : g_bit_nth_lsf (g_rand_int (random) | 1 << 12, -1) / 3;

  return 1 + (caller * 7919 + nth * 104729) % N_METHODS;
}

static void
write_records (FILE *file, gboolean varied)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Thread threads[N_THREADS] = { 0 };

  for (guint32 now = 0, n_calls = 0; n_calls < N_CALLS; now++)
    {
      const guint tid = now / RECORDS_PER_TURN % N_THREADS;
      Thread *thread = &threads[tid];
      const gboolean enters = g_rand_int_range (random, 0, MOST_DEPTH) >= (int) thread->depth * 2;

      if (enters)
        thread->methods[thread->depth + 1] =
            pick_callee (random, thread->methods[thread->depth], varied);
      put (file, tid + 1, sizeof (guint16));
      put (file,
           enters ? thread->methods[++thread->depth] << 2
                  : thread->methods[thread->depth--] << 2 | 1,
           sizeof (guint32));
      put (file, thread->clock++, sizeof (guint32));
      put (file, now, sizeof (guint32));
      n_calls += enters;
    }
}

static gboolean
write_trace (const char *path, gboolean varied)
{
  FILE *file = g_fopen (path, "wb");

  if (file == NULL)
    return FALSE;
  fputs ("*version\n3\nclock=dual\n*threads\n", file);
  for (guint tid = 1; tid <= N_THREADS; tid++)
    fprintf (file, "%u\tthread %u\n", tid, tid);
  fputs ("*methods\n", file);
  for (guint id = 1; id <= N_METHODS; id++)
    fprintf (file, "%#x\tcom.example.Class%u\tmethod%u\t()V\n", id << 2, id / 10, id);
  fputs ("*end\nSLOW", file);
  put (file, 3, sizeof (guint16));
  put (file, HEADER_SIZE, sizeof (guint16));
  put (file, 0, sizeof (guint64));
  put (file, sizeof (guint16) + 3 * sizeof (guint32), sizeof (guint64));
  put (file, 0, sizeof (guint64));
  write_records (file, varied);
  return fclose (file) == 0;
}

/* ---- Timing ---- */

/* Returns the milliseconds since the last call. */
static double
lap (void)
{
  static double last;
  const double before = last;

  last = wk_bench_now ().process;
  return last - before;
}

static gboolean
time_measure (WkTrace *trace, const WkCallSource *source, const WkMeasure *measure, double load)
{
  static const char *const keys[] = { "top_down_ms", "bottom_up_ms", "inverted_ms" };
  WkCallRequest request = wk_call_request (trace, source);
  g_autoptr (WkCalls) calls = NULL;
  double sum;

  request.measure = measure->kind;
  lap ();
  calls = wk_calls_new (trace, &request, NULL, NULL);
  sum = lap ();
  if (calls == NULL)
    return FALSE;
  g_print ("{\"measure\": \"%s\", \"read\": %" G_GUINT64_FORMAT
           ", \"stacks\": %u, \"merge_ms\": %.1f",
           measure->id, wk_calls_info (calls)->n_read, wk_calls_info (calls)->n_stacks, sum);
  for (WkTreeShape shape = 0; shape < G_N_ELEMENTS (keys); shape++)
    {
      WkCallTree *tree = wk_call_tree_new (calls, shape, NULL, NULL);
      const double time = lap ();

      g_print (", \"%s\": %.1f", keys[shape], time);
      sum += time;
      wk_call_tree_unref (tree);
    }
  g_print (", \"load_ms\": %.1f, \"ratio\": %.3f}\n", load, sum / load);
  return sum < load;
}

static gboolean
time_trace (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (GPtrArray) sources = NULL;
  const WkCallSource *source;
  gboolean passed = TRUE;
  double load;

  lap ();
  trace = wk_load (path, &(WkLoadOptions){ .no_cache = TRUE }, NULL, &error);
  load = lap ();
  sources = trace != NULL ? wk_call_sources_new (trace) : NULL;
  if (sources == NULL || sources->len == 0)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "The trace has no calls");
      return FALSE;
    }
  source = sources->pdata[0];
  for (guint i = 0; i < source->n_measures; i++)
    passed &= time_measure (trace, source, &source->measures[i], load);
  return passed;
}

int
main (int argc, char **argv)
{
  const gboolean varied = argc == 3 && g_str_equal (argv[1], "--varied");
  const gboolean makes_trace = varied || (argc == 3 && g_str_equal (argv[1], "--usual"));
  gboolean passed;

  if (!makes_trace && (argc != 2 || argv[1][0] == '-'))
    {
      g_printerr (
          "Usage: bench-calls [--usual|--varied] FILE\n"
          "With an option, FILE is written with ten million calls, and removed afterwards.\n");
      return WK_BENCH_EXIT_USAGE;
    }
  if (makes_trace && (g_file_test (argv[2], G_FILE_TEST_EXISTS) || !write_trace (argv[2], varied)))
    {
      g_printerr ("%s exists, or cannot be written\n", argv[2]);
      return EXIT_FAILURE;
    }
  passed = time_trace (argv[argc - 1]);
  if (makes_trace)
    g_remove (argv[2]);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

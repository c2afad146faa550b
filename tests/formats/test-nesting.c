/* Holds the nesting of a program's own slices, and the binding of flows, against slow and obvious
 * readings of random traces. Times are coarse, so that ties are common. */

#include "wk-span-file.h"
#include "wk-sql-test.h"

#define N_SEEDS 25
#define N_THREADS 3
#define N_FLOWS 60
#define LAST_TIME 60
#define NO_SLICE (-1)

typedef enum
{
  WHOLE,       /* X events, children first */
  PAIRED,      /* B and E events */
  MIXED,       /* either, and no slice is empty or as long as its parent */
  OVERLAPPING, /* X events anywhere */
} Style;

/* Its name is its place among all slices. */
typedef struct
{
  int tid;
  int start;
  int end;
  int maker;    /* the slice that it was made in */
  gsize offset; /* in the file */
} Slice;

typedef struct
{
  GRand *random;
  Style style;
  GArray *slices;
  GString *text;
} Run;

static const Slice *
slice_at (const Run *run, int name)
{
  return &g_array_index (run->slices, Slice, name);
}

/* Slices start and end at even microseconds. */
static int
pick_time (Run *run, int least, int most)
{
  return 2 * g_rand_int_range (run->random, least / 2, most / 2 + 1);
}

static void
write_event (Run *run, char phase, int name, int tid, int time, const char *more)
{
  g_string_append_printf (run->text,
                          "{\"ph\":\"%c\",\"name\":\"%d\",\"pid\":1,\"tid\":%d,\"ts\":%d%s}\n",
                          phase, name, tid, time, more);
}

static void add_children (Run *run, Slice around, int name, int depth);

static void
add_slice (Run *run, Slice slice, int depth)
{
  const gboolean is_paired =
      run->style == PAIRED || (run->style == MIXED && g_rand_boolean (run->random));
  g_autofree char *duration = g_strdup_printf (",\"dur\":%d", slice.end - slice.start);
  const int name = (int) run->slices->len;

  g_array_append_val (run->slices, slice);
  if (is_paired)
    write_event (run, 'B', name, slice.tid, slice.start, "");
  add_children (run, slice, name, depth);
  g_array_index (run->slices, Slice, name).offset = run->text->len;
  if (is_paired)
    write_event (run, 'E', name, slice.tid, slice.end, "");
  else
    write_event (run, 'X', name, slice.tid, slice.start, duration);
}

static void
add_children (Run *run, Slice around, int name, int depth)
{
  for (int i = 0, from = around.start; depth > 0 && i < 3; i++)
    {
      const int start = pick_time (run, from, (from + around.end) / 2);
      const int end = pick_time (run, start, around.end);

      if (run->style == MIXED && (start == end || end - start == around.end - around.start))
        continue;
      add_slice (run, (Slice){ around.tid, start, end, name }, depth - 1);
      from = run->style == OVERLAPPING ? around.start : end;
    }
}

static Run
start_run (guint seed, Style style)
{
  Run run = { g_rand_new_with_seed (seed), style, g_array_new (FALSE, FALSE, sizeof (Slice)),
              g_string_new (NULL) };

  for (int tid = 1; tid <= N_THREADS; tid++)
    add_children (&run, (Slice){ tid, 0, LAST_TIME }, NO_SLICE, 4);
  return run;
}

static void
clear_run (Run *run)
{
  g_rand_free (run->random);
  g_array_unref (run->slices);
  g_string_free (run->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, clear_run)

/* With some seeds, another thread has so many slices in between that the others' ends come after
 * their begins were put away, and that their ties are read back in different blocks. */
static WkTrace *
load_run (Run *run, guint seed)
{
  g_autoptr (GString) crowd = g_string_new (NULL);
  const char *line = run->text->str;

  for (guint i = 0; seed % 4 == 0 && i < 3 * WK_SPAN_WINDOW; i++)
    {
      const char *next = i % 32 == 0 ? strchr (line, '\n') : NULL;

      if (next != NULL)
        {
          g_string_append_len (crowd, line, next + 1 - line);
          line = next + 1;
        }
      g_string_append_printf (crowd, "{\"ph\":\"i\",\"name\":\"crowd\",\"pid\":2,\"ts\":%d}",
                              pick_time (run, 0, LAST_TIME / 2) * (int) (i % 3));
    }
  return wk_test_load_text (g_string_append (crowd, line)->str);
}

/* ---- The obvious readings ---- */

/* The order in which slices nest: by start, then by falling length, then as in the file. */
static gboolean
is_before (const Run *run, int first, int second)
{
  const Slice *a = slice_at (run, first);
  const Slice *b = slice_at (run, second);

  if (run->style == PAIRED)
    return first < second;
  if (a->start != b->start)
    return a->start < b->start;
  return a->end != b->end ? a->end > b->end : a->offset < b->offset;
}

/* The innermost slice at @time, among those before @limit unless that is NO_SLICE. */
static int
holder_of (const Run *run, int tid, int time, int limit)
{
  int best = NO_SLICE;

  for (int i = 0; i < (int) run->slices->len; i++)
    if (slice_at (run, i)->tid == tid && slice_at (run, i)->start <= time &&
        time < slice_at (run, i)->end && (limit == NO_SLICE || is_before (run, i, limit)) &&
        (best == NO_SLICE || is_before (run, best, i)))
      best = i;
  return best;
}

static int
next_of (const Run *run, int tid, int time)
{
  int best = NO_SLICE;

  for (int i = 0; i < (int) run->slices->len; i++)
    if (slice_at (run, i)->tid == tid && slice_at (run, i)->start >= time &&
        (best == NO_SLICE || is_before (run, i, best)))
      best = i;
  return best;
}

/* ---- The tests ---- */

static void
a_parent_is_the_innermost_slice_that_holds_its_child (void **state)
{
  for (guint seed = 0; seed < N_SEEDS * OVERLAPPING; seed++)
    {
      g_auto (Run) run = start_run (seed, seed % OVERLAPPING);
      g_autoptr (WkTrace) trace = load_run (&run, seed);
      g_autoptr (GString) expected = g_string_new (NULL);

      for (int i = 0; i < (int) run.slices->len; i++)
        {
          const Slice *slice = slice_at (&run, i);

          g_string_append_printf (expected, "%d|%d|%d;", slice->start, slice->end - slice->start,
                                  run.style == WHOLE ? holder_of (&run, slice->tid, slice->start, i)
                                                     : slice->maker);
        }
      wk_assert_rows (trace,
                      "SELECT s.ts / 1000, s.dur / 1000, coalesce(p.name, -1) FROM slice s "
                      "LEFT JOIN slice p ON p.id = s.parent_id "
                      "WHERE s.name != 'crowd' ORDER BY s.name + 0",
                      expected->str);
    }
}

static void
slices_that_overlap_all_stay_whole_in_lanes_that_do_not (void **state)
{
  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Run) run = start_run (seed, OVERLAPPING);
      g_autoptr (WkTrace) trace = NULL;
      g_autoptr (GString) expected = g_string_new (NULL);

      /* More in a staircase than there are piles. */
      for (int step = 0; step < 20; step++)
        add_slice (&run, (Slice){ 1, 2 * step, LAST_TIME + 2 * step }, 0);
      trace = load_run (&run, seed);
      for (int i = 0; i < (int) run.slices->len; i++)
        g_string_append_printf (expected, "%d|%d|1;", slice_at (&run, i)->start,
                                slice_at (&run, i)->end);
      wk_assert_rows (trace,
                      "SELECT s.ts / 1000, (s.ts + s.dur) / 1000, iif(p.id IS NULL, s.depth = 0, "
                      "p.track_id = s.track_id AND p.depth = s.depth - 1 AND p.ts <= s.ts AND "
                      "p.ts + p.dur >= s.ts + s.dur) FROM slice s "
                      "LEFT JOIN slice p ON p.id = s.parent_id "
                      "WHERE s.name != 'crowd' ORDER BY s.name + 0",
                      expected->str);
      for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
        for (WkRow row = lane->first + 1; row < lane->end; row++)
          assert_true (wk_row_end (trace, row - 1) <= wk_row_start (trace, row));
    }
}

static void
async_slices_take_no_more_lanes_than_are_open_at_once (void **state)
{
  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GString) expected = g_string_new (NULL);
      g_autoptr (WkTrace) trace = NULL;
      guint n_open[4 * LAST_TIME] = { 0 };
      guint most_open = 0;

      for (int start = 0; start < 2 * LAST_TIME; start += 2)
        {
          const int end = start + 2 * g_rand_int_range (random, 0, LAST_TIME / 2) + 1;

          g_string_append_printf (
              text, "{\"ph\":\"b\",\"id\":%d,\"ts\":%d}{\"ph\":\"e\",\"id\":%d,\"ts\":%d}", start,
              start, start, end);
          g_string_append_printf (expected, "%d|%d|0;", start, end);
          for (int time = start; time < end; time++)
            n_open[time]++;
          most_open = MAX (most_open, n_open[start]);
        }
      trace = wk_test_load_text (text->str);
      wk_assert_rows (trace, "SELECT ts / 1000, (ts + dur) / 1000, depth FROM slice ORDER BY ts",
                      expected->str);
      assert_int_equal (trace->n_lanes, most_open);
    }
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Adds a flow at odd times, and the arrow that it should give to @arrows. */
static void
add_flow (Run *run, int name, GPtrArray *arrows)
{
  const int sender = g_rand_int_range (run->random, 1, N_THREADS + 1);
  const int receiver = g_rand_int_range (run->random, 1, N_THREADS + 1);
  const int sent = pick_time (run, 0, LAST_TIME) + 1;
  const int received = pick_time (run, sent, LAST_TIME) + 1;
  const gboolean is_enclosed = g_rand_boolean (run->random);
  const int from = holder_of (run, sender, sent, NO_SLICE);
  const int to = is_enclosed ? holder_of (run, receiver, received, NO_SLICE)
                             : next_of (run, receiver, received);

  write_event (run, 's', name, sender, sent, ",\"id\":1");
  write_event (run, 'f', name, receiver, received,
               is_enclosed ? ",\"id\":1,\"bp\":\"e\"" : ",\"id\":1");
  if (from != NO_SLICE && to != NO_SLICE && from != to)
    g_ptr_array_add (arrows, g_strdup_printf ("%d>%d.;", from, to));
}

static void
a_flow_binds_to_the_innermost_slice_or_the_outermost_next_one (void **state)
{
  guint n_arrows = 0;

  for (guint seed = 0; seed < N_SEEDS * OVERLAPPING; seed++)
    {
      g_auto (Run) run = start_run (seed, seed % OVERLAPPING);
      g_autoptr (GPtrArray) arrows = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (GString) expected = g_string_new (NULL);
      g_autoptr (WkTrace) trace = NULL;

      for (int name = 0; name < N_FLOWS; name++)
        add_flow (&run, name, arrows);
      g_ptr_array_sort (arrows, compare_texts);
      for (guint i = 0; i < arrows->len; i++)
        g_string_append (expected, g_ptr_array_index (arrows, i));
      trace = load_run (&run, seed);
      wk_assert_rows (
          trace,
          "SELECT a.name || '>' || b.name || '.' FROM flow JOIN slice a ON a.id = slice_out "
          "JOIN slice b ON b.id = slice_in ORDER BY 1",
          expected->str);
      n_arrows += arrows->len;
    }
  assert_true (n_arrows > N_SEEDS * N_FLOWS / 2);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_parent_is_the_innermost_slice_that_holds_its_child),
    cmocka_unit_test (slices_that_overlap_all_stay_whole_in_lanes_that_do_not),
    cmocka_unit_test (async_slices_take_no_more_lanes_than_are_open_at_once),
    cmocka_unit_test (a_flow_binds_to_the_innermost_slice_or_the_outermost_next_one),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

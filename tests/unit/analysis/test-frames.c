#include "wk-script.h"

#define DO_FRAME "Choreographer#doFrame"
#define UI 100
#define RENDER 101
#define COMPOSITOR 900
#define HZ_60 16666667
#define HZ_90 11111111
#define HZ_120 8333333

static void
assert_frame (const WkTrace *trace, guint index, int from, int to, guint flags)
{
  assert_true (index < trace->n_frames);
  assert_int_equal (trace->frames[index].start, AT (from));
  assert_int_equal (trace->frames[index].end, AT (to));
  assert_int_equal (trace->frames[index].flags, flags);
}

/* A DrawFrame that begins with a sync and ends by queueing a buffer. */
static void
draw (WkScript *script, int from, int sync, int to)
{
  wk_script_slice (script, from, to, RENDER, "DrawFrame");
  wk_script_slice (script, sync, sync + 10, RENDER, "syncFrameState");
  wk_script_slice (script, to - 20, to - 10, RENDER, "queueBuffer");
}

/* Ticks with a timer's jitter, and returns the time of the tick after the last. */
static int
tick (WkScript *script, int from, int count, int period)
{
  static const int jitter[] = { 0, 300, -200, 100, -300 };

  for (int i = 0; i < count; i++)
    wk_script_counter (script, from + (int) ((gint64) i * period / 1000) + jitter[i % 5],
                       COMPOSITOR, "VSYNC-app", i % 2);
  return from + (int) ((gint64) count * period / 1000);
}

static void
a_frame_owns_the_draws_with_its_vsync_id (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  wk_script_slice (&script, 0, 5000, UI, DO_FRAME " 71");
  wk_script_slice (&script, 16000, 17000, UI, DO_FRAME " 72");
  wk_script_slice (&script, 18000, 20000, RENDER, "DrawFrames 71");
  wk_script_slice (&script, 21000, 22000, RENDER, "DrawFrames 72");
  wk_script_slice (&script, 40000, 41000, RENDER, "DrawFrames 73");
  trace = wk_script_load (&script);

  assert_int_equal (trace->n_frames, 2);
  assert_frame (trace, 0, 0, 20000, WK_ROW_LATE);
  assert_frame (trace, 1, 16000, 22000, 0);
  assert_int_equal (trace->frames[0].vsync_id, 71);
  assert_int_equal (trace->frames[0].budget, HZ_60);
  assert_int_equal (trace->frames[0].start_delay, -1);
}

static void
a_resynced_slice_lends_its_id_and_is_no_frame (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  wk_script_slice (&script, 0, 5000, UI, DO_FRAME " 71");
  wk_script_slice (&script, 10, 4990, UI, DO_FRAME " - resynced to 75 in 3.2ms");
  wk_script_slice (&script, 6000, 9000, RENDER, "DrawFrames 75");
  trace = wk_script_load (&script);

  assert_int_equal (trace->n_frames, 1);
  assert_frame (trace, 0, 0, 9000, 0);
  assert_int_equal (trace->frames[0].vsync_id, 71);
}

static void
without_ids_a_frame_owns_the_draws_that_sync_inside_it (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  WkRow first_draw;
  WkRow animation;

  wk_script_slice (&script, 0, 5000, UI, DO_FRAME);
  draw (&script, 1000, 1010, 3000);
  draw (&script, 4000, 4010, 8000);
  draw (&script, 9000, 9010, 12000);
  wk_script_slice (&script, 16000, 16500, UI, DO_FRAME);
  script.no_tgid = TRUE;
  wk_script_slice (&script, 32000, 34000, UI, DO_FRAME);
  draw (&script, 31000, 33000, 36000);
  trace = wk_script_load (&script);

  assert_int_equal (trace->n_frames, 3);
  assert_frame (trace, 0, 0, 8000, WK_ROW_DRAWN);
  assert_frame (trace, 1, 16000, 16500, 0);
  assert_frame (trace, 2, 32000, 36000, WK_ROW_DRAWN);
  assert_int_equal (wk_row_start (trace, trace->frames[0].render_slice), AT (4000));
  assert_int_equal (trace->frames[1].render_slice, WK_NONE);

  first_draw = wk_find_thread_row (trace, RENDER, WK_TRACK_THREAD_SLICES, AT (1000));
  animation = wk_find_thread_row (trace, RENDER, WK_TRACK_THREAD_SLICES, AT (9000));
  assert_int_equal (trace->data[wk_slice_frame (trace, first_draw)].frame, 0);
  assert_int_equal (wk_slice_frame (trace, animation), WK_NONE);
}

static void
with_neither_a_frame_owns_the_draws_before_the_next (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  script.no_tgid = TRUE;
  wk_script_slice (&script, 0, 500, RENDER, "DrawFrame");
  wk_script_slice (&script, 1000, 2000, UI, DO_FRAME);
  wk_script_slice (&script, 3000, 19000, RENDER, "DrawFrame");
  wk_script_slice (&script, 17000, 18000, UI, DO_FRAME);
  trace = wk_script_load (&script);

  assert_int_equal (trace->n_frames, 2);
  assert_frame (trace, 0, 1000, 19000, WK_ROW_LATE);
  assert_frame (trace, 1, 17000, 18000, 0);
}

static void
a_frame_that_lost_its_end_is_not_late_and_hides_no_other (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  wk_script_slice (&script, 0, -1, UI, DO_FRAME);
  wk_script_slice (&script, 50000, 52000, UI, DO_FRAME);
  wk_script_slice (&script, 60000, -1, UI, DO_FRAME);
  wk_script_counter (&script, 90000, UI, "last", 1);
  trace = wk_script_load (&script);

  assert_int_equal (trace->n_frames, 3);
  assert_frame (trace, 0, 0, 50000, WK_ROW_UNFINISHED);
  assert_frame (trace, 1, 50000, 52000, 0);
  assert_int_equal (trace->frames[2].flags, WK_ROW_UNFINISHED | WK_ROW_LATE);
}

static void
the_budget_follows_the_spacing_of_app_vsyncs (void **state)
{
  static const int budgets[] = { HZ_60, HZ_60, HZ_120, HZ_120, HZ_90, HZ_90 };
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  int faster = tick (&script, 1000, 20, HZ_60);
  int off = tick (&script, faster, 20, HZ_120);
  const int starts[] = { 1500, faster - 16000, faster + 500, off + 200500, off + 500500, 3000000 };

  tick (&script, off + 200000, 2, 2 * HZ_60);
  tick (&script, off + 500000, 20, HZ_90);
  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    {
      wk_script_slice (&script, starts[i], starts[i] + 10000, UI, DO_FRAME);
      wk_script_counter (&script, starts[i], COMPOSITOR, "VSYNC-sf", 1);
    }
  trace = wk_script_load (&script);

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    {
      assert_int_equal (trace->frames[i].budget, budgets[i]);
      assert_int_equal (trace->frames[i].flags, budgets[i] == HZ_120 ? WK_ROW_LATE : 0);
    }
  assert_int_equal (trace->frames[0].start_delay, 500 * WK_USEC);
  assert_int_equal (trace->frames[5].start_delay, -1);
}

static void
a_reported_period_wins_from_its_time_on (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  tick (&script, 1000, 20, HZ_60);
  wk_script_counter (&script, 100000, 800, "VsyncPeriod", 7000000);
  wk_script_counter (&script, 200000, 800, "VsyncPeriod", 0);
  for (int start = 50000; start < 300000; start += 100000)
    wk_script_slice (&script, start, start + 1000, UI, DO_FRAME);
  trace = wk_script_load (&script);

  assert_int_equal (trace->frames[0].budget, HZ_60);
  assert_int_equal (trace->frames[1].budget, 7000000);
  assert_int_equal (trace->frames[2].budget, HZ_60);
}

static void
a_producer_is_judged_by_its_own_cadence (void **state)
{
  static const int beats[] = { 1, 2, 3, 4, 5, 7, 8, 9, 10, 100, 101, 102 };
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (beats); i++)
    {
      int end = beats[i] * 40000;

      script.comm = NULL;
      wk_script_slice (&script, end - 9000, end - 8000, UI, DO_FRAME);
      wk_script_slice (&script, end - 500, end, 105, "queueBuffer");
      wk_script_slice (&script, end - 400, end - 300, 105, "queueBuffer");
      script.comm = "Binder:900_1";
      wk_script_slice (&script, end - 200, end - 100, 901, "queueBuffer");
    }
  trace = wk_script_load (&script);

  assert_int_equal (trace->n_frames, G_N_ELEMENTS (beats));
  assert_frame (trace, 0, 39500, 40000, WK_ROW_DRAWN);
  assert_frame (trace, 1, 40000, 80000, WK_ROW_DRAWN);
  assert_frame (trace, 5, 200000, 280000, WK_ROW_DRAWN | WK_ROW_LATE);
  assert_frame (trace, 9, 3999500, 4000000, WK_ROW_DRAWN);
  assert_int_equal (trace->frames[5].budget, 40 * WK_MSEC);
}

static void
a_long_gap_is_a_late_frame_if_the_producer_kept_working (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  for (int end = 10000; end <= 50000; end += 10000)
    wk_script_slice (&script, end - 500, end, 105, "queueBuffer");
  wk_script_switch (&script, 51000, 1, 0, "R", UI);
  wk_script_switch (&script, 390000, 1, UI, "S", 0);
  wk_script_slice (&script, 399500, 400000, 105, "queueBuffer");
  trace = wk_script_load (&script);

  assert_frame (trace, 5, 50000, 400000, WK_ROW_DRAWN | WK_ROW_LATE);
}

static void
a_frame_drawn_in_software_counts_as_drawn (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  wk_script_slice (&script, 0, 5000, UI, DO_FRAME);
  wk_script_slice (&script, 4000, 4500, UI, "queueBuffer");
  wk_script_slice (&script, 0, 100, 205, DO_FRAME);
  trace = wk_script_load (&script);

  assert_int_equal (trace->n_frames, 1);
  assert_frame (trace, 0, 0, 5000, WK_ROW_DRAWN);
}

static guint
rank_of (const WkTrace *trace, gint64 pid)
{
  return trace->processes[wk_find_pid (trace, pid)].app_rank;
}

static void
apps_rank_by_input_then_startup_then_late_and_drawn_frames (void **state)
{
  static const struct
  {
    int pid;
    int frames;
    int length;
  } painters[] = { { 200, 9, 1000 }, { 300, 2, 1000 }, { 400, 1, 30000 } };
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (painters); i++)
    {
      for (int start = 0; start < painters[i].frames * 50000; start += 50000)
        {
          wk_script_slice (&script, start, start + painters[i].length, painters[i].pid, DO_FRAME);
          wk_script_slice (&script, start + 10, start + 20, painters[i].pid, "queueBuffer");
        }
    }
  wk_script_slice (&script, 0, 10, 500, "bindApplication");
  wk_script_slice (&script, 0, 10, 600, "deliverInputEvent src=0x1002");
  for (int i = 0; i < 9; i++)
    {
      wk_script_counter (&script, i, 700, "aq:pending:demo.app/demo.Main", 1);
      wk_script_counter (&script, i, 800, "aq:pending:PointerEventDispatcher0", 1);
    }
  trace = wk_script_load (&script);

  assert_int_equal (rank_of (trace, 700), 1);
  assert_int_equal (rank_of (trace, 600), 2);
  assert_int_equal (rank_of (trace, 500), 3);
  assert_int_equal (rank_of (trace, 400), 4);
  assert_int_equal (rank_of (trace, 200), 5);
  assert_int_equal (rank_of (trace, 300), 6);
  assert_int_equal (rank_of (trace, 800), 0);
}

typedef struct
{
  const char *file;
  gint64 pid;
  guint frames;
  guint late;
  WkTime longest; /* or 0 */
  WkTime budget;  /* of the longest, or 0 */
} RealApp;

static const RealApp real_apps[] = {
  { "corpus/systrace/list-jank.html.gz", 24874, 247, 17, 38238000, HZ_60 },
  { "corpus/systrace/launcher.html.gz", 3553, 53, 11, 20830000, HZ_90 },
  { "corpus/stalls/stalls.txt", 98, 60, 5, 61502000, HZ_60 },
  { "corpus/stalls/no-tgid.txt", 98, 60, 5, 61502000, HZ_60 },
  { "corpus/systrace/flutter.html.gz", 1259, 248, 3 },
  { "corpus/systrace/youtube.txt", 23071, 74, 0 },
};

static void
real_traces_open_on_their_app_and_its_frames (void **state)
{
  for (const RealApp *app = real_apps; app < real_apps + G_N_ELEMENTS (real_apps); app++)
    {
      g_autoptr (WkTrace) trace = wk_test_load_shared (app->file);
      WkUpid upid = wk_find_pid (trace, app->pid);
      WkFrame longest = { 0 };
      guint frames = 0;
      guint late = 0;

      for (const WkFrame *frame = trace->frames; frame < trace->frames + trace->n_frames; frame++)
        {
          if (frame->upid != upid)
            continue;
          frames++;
          late += (frame->flags & WK_ROW_LATE) != 0;
          if (frame->end - frame->start > longest.end - longest.start)
            longest = *frame;
        }
      assert_int_equal (trace->processes[upid].app_rank, 1);
      assert_int_equal (frames, app->frames);
      assert_int_equal (late, app->late);
      if (app->longest == 0)
        continue;
      assert_int_equal (longest.end - longest.start, app->longest);
      assert_int_equal (longest.budget, app->budget);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_frame_owns_the_draws_with_its_vsync_id),
    cmocka_unit_test (a_resynced_slice_lends_its_id_and_is_no_frame),
    cmocka_unit_test (without_ids_a_frame_owns_the_draws_that_sync_inside_it),
    cmocka_unit_test (with_neither_a_frame_owns_the_draws_before_the_next),
    cmocka_unit_test (a_frame_that_lost_its_end_is_not_late_and_hides_no_other),
    cmocka_unit_test (the_budget_follows_the_spacing_of_app_vsyncs),
    cmocka_unit_test (a_reported_period_wins_from_its_time_on),
    cmocka_unit_test (a_producer_is_judged_by_its_own_cadence),
    cmocka_unit_test (a_long_gap_is_a_late_frame_if_the_producer_kept_working),
    cmocka_unit_test (a_frame_drawn_in_software_counts_as_drawn),
    cmocka_unit_test (apps_rank_by_input_then_startup_then_late_and_drawn_frames),
    cmocka_unit_test (real_traces_open_on_their_app_and_its_frames),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

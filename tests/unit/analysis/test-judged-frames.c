/* Frames on which the frame timeline has the last word. */

#include "details-support.h"
#include "wk-frame-path.h"
#include "wk-phone.h"
#include "wk-script.h"
#include "wk-why.h"

#define APP 100
#define RENDER 101
#define FLINGER 200
#define MS WK_PHONE_MS

static const WkPhoneSlice work[] = {
  { APP, 2, 6, "Choreographer#doFrame 7" },
  { RENDER, 5, 9, "DrawFrames 7" },
  { FLINGER, 16, 17, "commit 70" },
  { FLINGER, 17, 20, "composite 70" },
  { 0 },
};

/* The app's frame is expected from 0 to 16, and the display's from 16 to 32. */
static WkTrace *
load (const WkPhoneSlice *slices, WkPhoneFrame actual, int shown)
{
  const WkPhoneFrame frames[] = {
    { WK_PHONE_EXPECTED_SURFACE, 7, 0, 16, 70 },
    { WK_PHONE_ACTUAL_SURFACE, 7, 2, actual.to, 70, actual.jank, actual.present },
    { WK_PHONE_EXPECTED_DISPLAY, 70, 16, 32 },
    { WK_PHONE_ACTUAL_DISPLAY, 70, 16, shown, .jank = WK_JANK_NONE },
    { 0 },
  };
  WkTrace *trace = wk_phone_load_frames (slices, frames);

  assert_int_equal (trace->n_frames, 1);
  return trace;
}

static WkRow
only_frame (const WkTrace *trace)
{
  return wk_find_row (trace, trace->processes[wk_find_pid (trace, APP)].frames, MS (2));
}

static WkDetails *
describe (WkTrace *trace)
{
  return wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW, only_frame (trace) }, NULL);
}

static void
a_frame_lasts_until_the_gpu_is_done_and_has_the_timelines_budget (void **state)
{
  g_autoptr (WkTrace) trace = load (work, (WkPhoneFrame){ .to = 12, .jank = WK_JANK_NONE }, 31);
  g_autoptr (WkDetails) details = describe (trace);

  assert_int_equal (trace->frames->end, MS (12));
  assert_int_equal (trace->frames->budget, 16 * WK_MSEC);
  assert_int_equal (trace->frames->start_delay, 2 * WK_MSEC);
  assert_int_equal (trace->frames->flags, WK_ROW_DRAWN);
  expect (details, "Time", "To spare", "4 ms");
  assert_string_equal (expect (details, "Path", "SurfaceFlinger", "commit 70")->note, "4 ms");
}

static void
a_missed_deadline_is_counted_from_the_vsync (void **state)
{
  g_autoptr (WkTrace) trace =
      load (work, (WkPhoneFrame){ .to = 17, .jank = WK_JANK_APP_DEADLINE }, 31);
  g_autoptr (WkDetails) details = describe (trace);

  expect (details, "Time", "Late by", "1 ms");
  expect (details, "Time", "Late stage", "GPU");
  expect (details, "Time", "Visible", "Yes*");
}

static void
a_missed_deadline_that_was_shown_on_time_is_hidden (void **state)
{
  g_autoptr (WkTrace) trace = load (
      work, (WkPhoneFrame){ .to = 17, .jank = WK_JANK_APP_DEADLINE, .present = WK_PRESENT_ON_TIME },
      31);

  assert_int_equal (wk_frame_visibility (trace, trace->frames), WK_VISIBILITY_HIDDEN);
}

static void
a_late_display_extends_the_frame_and_is_its_late_stage (void **state)
{
  static const struct
  {
    WkJank jank;
    const char *stage;
  } cases[] = { { WK_JANK_SF_CPU_DEADLINE, "SurfaceFlinger" },
                { WK_JANK_DISPLAY_HAL, "Hardware composer" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WkTrace) trace =
          load (work, (WkPhoneFrame){ .to = 12, .jank = cases[i].jank }, 47);
      g_autoptr (WkDetails) details = describe (trace);

      assert_int_equal (trace->frames->app_end, MS (12));
      assert_int_equal (trace->frames->end, MS (47));
      expect (details, "Time", "Late by", "15 ms");
      expect (details, "Time", "Late stage", cases[i].stage);
      assert_int_equal (expect (details, "Frame", "Shown in", "*")->link.selection.id,
                        trace->frames->display);
    }
}

static void
stuffing_alone_makes_no_frame_late (void **state)
{
  g_autoptr (WkTrace) trace =
      load (work, (WkPhoneFrame){ .to = 20, .jank = WK_JANK_BUFFER_STUFFING }, 31);
  g_autoptr (WkDetails) details = describe (trace);

  assert_int_equal (trace->frames->flags, WK_ROW_DRAWN);
  expect (details, "Time", "Over by", "4 ms");
  assert_string_equal (details->title, "Frame over its budget");
}

static void
a_dropped_frame_ends_with_its_own_work (void **state)
{
  g_autoptr (WkTrace) trace = load (
      work, (WkPhoneFrame){ .to = 40, .jank = WK_JANK_DROPPED, .present = WK_PRESENT_DROPPED }, 31);

  assert_int_equal (trace->frames->end, MS (9));
  assert_int_equal (trace->frames->flags, WK_ROW_DRAWN);
}

static void
with_no_slices_the_actual_frame_stands_for_the_frame (void **state)
{
  g_autoptr (WkTrace) trace = load ((const WkPhoneSlice[]){ { 0 } },
                                    (WkPhoneFrame){ .to = 21, .jank = WK_JANK_APP_DEADLINE }, 31);
  g_autoptr (WkDetails) details = describe (trace);
  WkFramePath path;

  wk_frame_path_find (trace, only_frame (trace), &path);
  assert_int_equal (trace->frames->ui_slice, trace->frames->actual);
  assert_int_equal (path.stages[WK_STAGE_UI].row, WK_NONE);
  assert_int_equal (path.stages[WK_STAGE_COMPOSITOR].range.end, MS (31));
  assert_int_equal (path.late, WK_N_STAGES);
  expect (details, "Time", "Late by", "5 ms");
  expect (details, "Frame", "Jank", "App Deadline Missed");
}

typedef struct
{
  const WkTrace *trace;
  guint count;
} Waits;

static gboolean
check_wait (const WkStep *step, gpointer user_data)
{
  Waits *waits = user_data;
  const WkThread *last = &waits->trace->threads[wk_step_thread (step)];

  if (step->length == 2 && step->chain[1].via == WK_VIA_WAKEUP && step->kind == WK_STEP_RUNNABLE &&
      last->upid == waits->trace->threads[step->chain[0].utid].upid &&
      g_str_equal (wk_trace_string (waits->trace, last->name), "RenderThread"))
    {
      assert_int_equal (step->cause, WK_CAUSE_CPU_CONTENTION);
      waits->count++;
    }
  return TRUE;
}

static void
with_no_slices_a_wait_for_renderthread_has_renderthreads_cause (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/perfetto/android12-perf-log.pftrace");
  const WkRows rows = wk_track_all_rows (trace, trace->processes[wk_find_pid (trace, 1323)].frames);
  Waits waits = { trace };

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      const WkQuestion question = wk_question_of_frame (trace, row);

      wk_why_walk (trace, &question, check_wait, &waits);
    }
  assert_true (waits.count > 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_frame_lasts_until_the_gpu_is_done_and_has_the_timelines_budget),
    cmocka_unit_test (a_missed_deadline_is_counted_from_the_vsync),
    cmocka_unit_test (a_missed_deadline_that_was_shown_on_time_is_hidden),
    cmocka_unit_test (a_late_display_extends_the_frame_and_is_its_late_stage),
    cmocka_unit_test (stuffing_alone_makes_no_frame_late),
    cmocka_unit_test (a_dropped_frame_ends_with_its_own_work),
    cmocka_unit_test (with_no_slices_the_actual_frame_stands_for_the_frame),
    cmocka_unit_test (with_no_slices_a_wait_for_renderthread_has_renderthreads_cause),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

#include "details-support.h"
#include "wk-frame-median.h"
#include "wk-frame-path.h"
#include "wk-script.h"

#define APP 100
#define RENDER 101
#define FENCES 102
#define FLINGER 200
#define BINDER 201
#define LAYER "t100/Main#0"
#define BEAT 16000
/* SurfaceFlinger's vsync comes this long after the app's. */
#define OFFSET 12000

static WkRow
frame_at (const WkTrace *trace, int usec)
{
  return wk_find_row (trace, trace->processes[wk_find_pid (trace, APP)].frames, AT (usec));
}

static WkFramePath
path_at (const WkTrace *trace, int usec)
{
  WkFramePath path;

  wk_frame_path_find (trace, frame_at (trace, usec), &path);
  return path;
}

/* The UI thread takes @ui, and RenderThread @render from there; @queued is then the layer's count.
 */
static void
add_frame (WkScript *script, int start, int ui, int render, int queued)
{
  const int end = start + ui + render;

  wk_script_counter (script, start - 100, FLINGER, "VSYNC-app", start / BEAT % 2);
  wk_script_slice (script, start, start + ui, APP, "Choreographer#doFrame");
  wk_script_slice (script, start + ui - 10, end, RENDER, "DrawFrame");
  wk_script_slice (script, end - 300, end - 100, RENDER, "queueBuffer");
  if (queued > 0)
    wk_script_counter (script, end - 200, BINDER, LAYER, queued);
}

static void
add_composition (WkScript *script, int beat, int left)
{
  const int tick = beat * BEAT + OFFSET;

  wk_script_counter (script, tick, FLINGER, "VSYNC-sf", beat % 2);
  wk_script_slice (script, tick + 100, tick + 500, FLINGER, "commit");
  wk_script_counter (script, tick + 300, FLINGER, LAYER, left);
  wk_script_slice (script, tick + 600, tick + 2000, FLINGER, "composite");
  wk_script_slice (script, tick + 1000, tick + 1500, FLINGER, "presentAndGetReleaseFences");
}

static WkScript
new_script (void)
{
  WkScript script = WK_SCRIPT_INIT;

  wk_script_counter (&script, 0, FLINGER, "VsyncPeriod", BEAT * WK_USEC);
  return script;
}

static void
assert_stage (const WkFramePath *path, WkStageKind kind, int from, int to)
{
  assert_int_not_equal (path->stages[kind].row, WK_NONE);
  assert_int_equal (path->stages[kind].range.start, AT (from));
  assert_int_equal (path->stages[kind].range.end, AT (to));
}

static void
a_frame_is_followed_from_its_input_to_the_composer (void **state)
{
  WkScript script = new_script ();
  g_autoptr (WkTrace) trace = NULL;
  WkFramePath path;

  add_frame (&script, 200, 2000, 3000, 1);
  wk_script_slice (&script, 300, 600, APP, "deliverInputEvent src=0x1002");
  wk_script_counter (&script, 4950, BINDER, "another/Layer#3", 1);
  wk_script_counter (&script, 4960, BINDER, LAYER " fps", 60);
  script.comm = "GPU completion";
  wk_script_slice (&script, 5150, 7000, FENCES, "waiting for GPU completion 4");
  script.comm = NULL;
  add_composition (&script, 0, 0);
  trace = wk_script_load (&script);
  path = path_at (trace, 200);

  assert_stage (&path, WK_STAGE_INPUT, 300, 600);
  assert_stage (&path, WK_STAGE_APP_VSYNC, 100, 100);
  assert_stage (&path, WK_STAGE_UI, 200, 2200);
  assert_stage (&path, WK_STAGE_RENDER, 2190, 5200);
  assert_stage (&path, WK_STAGE_QUEUE_BUFFER, 4900, 5100);
  assert_stage (&path, WK_STAGE_GPU, 5150, 7000);
  assert_stage (&path, WK_STAGE_BUFFER_QUEUE, 5000, 12300);
  assert_stage (&path, WK_STAGE_SF_VSYNC, 12000, 12000);
  assert_stage (&path, WK_STAGE_COMPOSITOR, 12100, 14000);
  assert_stage (&path, WK_STAGE_HWC, 13000, 13500);
  assert_int_equal (path.late, WK_N_STAGES);
  assert_int_equal (path.visibility, WK_VISIBILITY_UNKNOWN);
}

static void
without_surfaceflinger_the_path_ends_at_the_app_and_cannot_tell_what_was_seen (void **state)
{
  WkScript script = new_script ();
  g_autoptr (WkTrace) trace = NULL;
  WkFramePath path;

  add_frame (&script, 200, 2000, 20000, 0);
  trace = wk_script_load (&script);
  path = path_at (trace, 200);

  assert_int_equal (path.stages[WK_STAGE_INPUT].row, WK_NONE);
  for (WkStageKind kind = WK_STAGE_GPU; kind < WK_N_STAGES; kind++)
    assert_int_equal (path.stages[kind].row, WK_NONE);
  assert_int_equal (path.late, WK_STAGE_RENDER);
  assert_int_equal (path.visibility, WK_VISIBILITY_UNKNOWN);
}

static void
a_late_frame_is_visible_at_a_beat_that_surfaceflinger_slept_through (void **state)
{
  WkScript script = new_script ();
  g_autoptr (WkTrace) trace = NULL;

  add_frame (&script, 200, 2000, 3000, 1);
  add_composition (&script, 0, 0);
  add_frame (&script, BEAT + 200, 18000, 3000, 1);
  add_composition (&script, 2, 0);
  trace = wk_script_load (&script);

  assert_int_equal (path_at (trace, BEAT + 200).late, WK_STAGE_UI);
  assert_int_equal (path_at (trace, BEAT + 200).visibility, WK_VISIBILITY_VISIBLE);
}

static void
a_queued_buffer_hides_a_late_frame_and_is_taken_first (void **state)
{
  WkScript script = new_script ();
  g_autoptr (WkTrace) trace = NULL;
  WkFramePath path;

  add_frame (&script, 200, 2000, 3000, 1);
  add_frame (&script, 6000, 2000, 3000, 2);
  add_composition (&script, 0, 1);
  add_frame (&script, BEAT + 200, 18000, 3000, 1);
  add_composition (&script, 1, 0);
  add_composition (&script, 2, 0);
  trace = wk_script_load (&script);
  path = path_at (trace, 6000);

  assert_stage (&path, WK_STAGE_BUFFER_QUEUE, 10800, BEAT + OFFSET + 300);
  assert_int_equal (path_at (trace, BEAT + 200).visibility, WK_VISIBILITY_HIDDEN);
}

static void
a_ui_thread_that_sleeps_until_the_draw_is_not_the_late_stage (void **state)
{
  WkScript script = new_script ();
  g_autoptr (WkTrace) trace = NULL;

  wk_script_switch (&script, 150, 0, 0, "R", APP);
  add_frame (&script, 200, 18000, 3000, 0);
  wk_script_switch (&script, 2000, 0, APP, "S", 0);
  wk_script_switch (&script, 18195, 0, 0, "R", APP);
  trace = wk_script_load (&script);

  assert_int_equal (path_at (trace, 200).late, WK_STAGE_RENDER);
}

static void
a_frames_details_name_what_it_did_beyond_the_median_frame (void **state)
{
  WkScript script = new_script ();
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkDetails) details = NULL;
  const int late = 4 * BEAT + 200;
  const WkDetail *inflate;

  for (int i = 0; i < 5; i++)
    {
      g_autofree char *name = g_strdup_printf ("bind item %d", i);

      add_frame (&script, i * BEAT + 200, i < 4 ? 2000 + i : 22002, 3000, 0);
      wk_script_slice (&script, i * BEAT + 300, i * BEAT + (i < 4 ? 800 : 20800), APP, name);
    }
  wk_script_slice (&script, late + 200, late + 19200, APP, "inflate");
  trace = wk_script_load (&script);
  details =
      wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW, frame_at (trace, late) }, NULL);

  assert_int_equal (wk_median_frame (trace, wk_find_pid (trace, APP)),
                    frame_at (trace, 2 * BEAT + 200));
  expect (details, "Time", "Late stage", "UI thread");
  expect (details, "Time", "Visible", "The trace cannot tell");
  expect (details, "Path", "App’s vsync", "VSYNC-app");
  expect (details, "Against the Median Frame", "UI thread", "+20 ms");
  expect (details, "Slices Against the Median Frame", "+1 ms", "bind item 4");
  inflate = expect (details, "Slices Against the Median Frame", "+19 ms", "inflate");
  assert_string_equal (inflate->note, "only in this frame");
  assert_int_equal (wk_row_start (trace, inflate->link.selection.id), AT (late + 200));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_frame_is_followed_from_its_input_to_the_composer),
    cmocka_unit_test (
        without_surfaceflinger_the_path_ends_at_the_app_and_cannot_tell_what_was_seen),
    cmocka_unit_test (a_late_frame_is_visible_at_a_beat_that_surfaceflinger_slept_through),
    cmocka_unit_test (a_queued_buffer_hides_a_late_frame_and_is_taken_first),
    cmocka_unit_test (a_ui_thread_that_sleeps_until_the_draw_is_not_the_late_stage),
    cmocka_unit_test (a_frames_details_name_what_it_did_beyond_the_median_frame),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

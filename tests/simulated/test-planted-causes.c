/* `why` against the causes that the simulator planted, in many short runs. */

#include "wk-frame-path.h"
#include "wk-lookup.h"
#include "wk-simulated.h"
#include "wk-why.h"

#ifdef __SANITIZE_ADDRESS__
#define N_RUNS 60
#define FEWEST_OF_EACH 1
#else
#define N_RUNS 240
#define FEWEST_OF_EACH 15
#endif

/* The work that is planted in SurfaceFlinger takes at least this long. */
#define LEAST_BLUR (18 * WK_MSEC)

/* Every other run has a frame timeline, and the rest take these in turn. */
static const char *const formats[] = { "ftrace", "systrace", "perfetto-compact",
                                       "ftrace-no-flags" };

/* What the end of the chain did for most of the frame, and who that was. */
typedef struct
{
  const char *planted;
  WkStageKind stage;
  WkStepKind kind;
  const char *thread; /* the start of its name */
  guint length;       /* of the chain */
} Plant;

static const Plant plants[] = {
  { "own_work", WK_STAGE_UI, WK_STEP_RUNNING, "ample.simulated", 1 },
  { "lock", WK_STAGE_UI, WK_STEP_RUNNING, "cache writer", 2 },
  { "lock_chain", WK_STAGE_UI, WK_STEP_RUNNING, "database", 3 },
  { "binder", WK_STAGE_UI, WK_STEP_RUNNING, "binder:1300", 2 },
  { "nested_binder", WK_STAGE_UI, WK_STEP_RUNNING, "binder:2800", 3 },
  { "preemption", WK_STAGE_UI, WK_STEP_RUNNABLE, "ample.simulated", 1 },
  { "priority_inversion", WK_STAGE_UI, WK_STEP_RUNNABLE, "cache writer", 2 },
  { "io", WK_STAGE_UI, WK_STEP_IO, "ample.simulated", 1 },
  { "little_core", WK_STAGE_RENDER, WK_STEP_RUNNING, "RenderThread", 1 },
  { "frequency_limit", WK_STAGE_UI, WK_STEP_RUNNING, "ample.simulated", 1 },
  { "timer_sleep", WK_STAGE_UI, WK_STEP_SLEEP, "ample.simulated", 1 },
  { "late_surfaceflinger", WK_STAGE_COMPOSITOR, WK_STEP_RUNNING, "surfaceflinger", 1 },
};

typedef struct
{
  const WkTrace *trace;
  const Plant *plant; /* or NULL */
  WkTime reached;
  WkTime as_planted;
} Walk;

static gboolean
check_step (const WkStep *step, gpointer user_data)
{
  Walk *walk = user_data;
  const Plant *plant = walk->plant;
  const WkThread *thread = &walk->trace->threads[wk_step_thread (step)];

  assert_int_equal (step->range.start, walk->reached);
  assert_true (step->range.end > step->range.start);
  walk->reached = step->range.end;
  if (plant != NULL && step->kind == plant->kind && step->length == plant->length &&
      g_str_has_prefix (wk_trace_string (walk->trace, thread->name), plant->thread))
    walk->as_planted += step->range.end - step->range.start;
  return TRUE;
}

static const Plant *
plant_of (const WkTruth *frame)
{
  g_autofree char *planted = wk_truth_text (frame, "planted");

  for (gsize i = 0; i < G_N_ELEMENTS (plants); i++)
    if (g_str_equal (planted, plants[i].planted))
      return &plants[i];
  assert_string_equal (planted, "none");
  return NULL;
}

/* A frame that is composed late first spends up to two periods in the app and the buffer queue. */
static WkTime
least_share (const Plant *plant, WkTime duration)
{
  return plant->stage == WK_STAGE_COMPOSITOR ? LEAST_BLUR : duration / 2;
}

/* Returns whether the frame is explained as it was planted, and says so if not. */
static gboolean
check_frame (const WkTruth *truth, WkRow row, guint *counts)
{
  const WkTrace *trace = truth->run->trace;
  const WkQuestion question = wk_question_of_frame (trace, row);
  g_autofree char *cause = wk_truth_text (truth, "cause");
  Walk walk = { trace, plant_of (truth), wk_row_start (trace, row) };
  const char *found;
  WkFramePath path;

  assert_true (wk_why_walk (trace, &question, check_step, &walk));
  assert_int_equal (walk.reached, wk_row_end (trace, row));
  wk_truth_expect (truth, "late", (trace->data[row].flags & WK_ROW_LATE) != 0);
  /* Only a frame timeline holds a late SurfaceFlinger against the frame. */
  if (walk.plant == NULL || (walk.plant->stage == WK_STAGE_COMPOSITOR && *cause == '\0'))
    return TRUE;

  counts[walk.plant - plants]++;
  found = wk_cause_id (wk_why_cause (trace, &question, NULL));
  wk_frame_path_find (trace, row, &path);
  if (g_str_equal (found, cause) && path.late == walk.plant->stage &&
      walk.as_planted > least_share (walk.plant, wk_row_duration (trace, row)))
    return TRUE;
  print_message ("[%s] has %s for %.0f%% of its time, with the cause %s in the stage %d\n",
                 truth->name, walk.plant->planted,
                 100.0 * (double) walk.as_planted / (double) wk_row_duration (trace, row), found,
                 path.late);
  return FALSE;
}

static gboolean
check_run (const char *arguments, guint *counts)
{
  g_autofree char *trace_path = NULL;
  g_autofree char *truth_path = NULL;
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (WkTrace) trace = NULL;
  WkSimulated run = { .truth = file };
  gboolean is_right = TRUE;
  WkRows rows;

  wk_simulated_write (arguments, &trace_path, &truth_path);
  assert_true (g_key_file_load_from_file (file, truth_path, G_KEY_FILE_NONE, NULL));
  run.trace = trace = wk_test_load (trace_path);
  assert_true (trace->n_frames > 0);
  rows = wk_track_all_rows (trace, trace->processes[trace->frames[0].upid].frames);
  for (WkTruth truth = { &run }; wk_truth_next (&truth, "frame");)
    {
      WkRow row = rows.first;

      while (row < rows.end &&
             trace->frames[trace->data[row].frame].vsync_id != wk_truth_number (&truth, "vsync_id"))
        row++;
      assert_true (row < rows.end);
      is_right &= check_frame (&truth, row, counts);
    }
  return is_right;
}

static void
every_planted_cause_is_found_and_the_steps_tile_every_frame (void **state)
{
  guint counts[G_N_ELEMENTS (plants)] = { 0 };
  guint wrong = 0;

  for (guint seed = 1; seed <= N_RUNS; seed++)
    {
      g_autofree char *arguments = g_strdup_printf (
          "--seed %u --frames 34 --all-causes --format %s", seed,
          seed % 2 != 0 ? "perfetto-timeline" : formats[seed / 2 % G_N_ELEMENTS (formats)]);

      if (check_run (arguments, counts))
        continue;
      print_message ("in tracegen %s\n", arguments);
      wrong++;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (plants); i++)
    print_message ("%s: %u frames\n", plants[i].planted, counts[i]);
  assert_int_equal (wrong, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (plants); i++)
    assert_true (counts[i] >= FEWEST_OF_EACH);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (every_planted_cause_is_found_and_the_steps_tile_every_frame),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

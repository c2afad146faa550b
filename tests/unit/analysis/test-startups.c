#include "details-support.h"
#include "wk-phases.h"
#include "wk-script.h"

#define APP 100
#define RENDER 101
#define OTHER 200
#define SERVER 300
#define PACKAGE "t100"

static const WkStartupType types[] = { WK_STARTUP_COLD, WK_STARTUP_WARM, WK_STARTUP_HOT };

static void
add_launch (WkScript *script, const char *name)
{
  wk_script_event (script, 2000, 0, SERVER, "tracing_mark_write: S|300|%s|0", name);
  wk_script_event (script, 50000, 0, SERVER, "tracing_mark_write: F|300|%s|0", name);
}

/* Its first frame lasts from 40 to 46 ms, after one that draws nothing. */
static void
add_app (WkScript *script, WkStartupType type)
{
  if (type == WK_STARTUP_COLD)
    wk_script_slice (script, 10000, 19000, APP, "bindApplication");
  if (type != WK_STARTUP_HOT)
    wk_script_slice (script, 20000, 29000, APP, "activityStart");
  wk_script_slice (script, 30000, 35000, APP, "activityResume");
  wk_script_slice (script, 36000, 37000, APP, "Choreographer#doFrame");
  wk_script_slice (script, 40000, 43000, APP, "Choreographer#doFrame");
  wk_script_slice (script, 42000, 46000, RENDER, "DrawFrame");
  wk_script_slice (script, 45000, 45500, RENDER, "queueBuffer");
}

#define OBSERVER "MetricsLogger:launchObserverNotify"

static WkTrace *
load_old_launch (WkStartupType type, gboolean has_intent)
{
  WkScript script = WK_SCRIPT_INIT;

  if (has_intent)
    {
      wk_script_slice (&script, 1000, 1100, SERVER + 1, OBSERVER "IntentStarted");
      wk_script_slice (&script, 50100, 50200, SERVER + 1, OBSERVER "ActivityLaunchFinished");
    }
  add_launch (&script, "launching: " PACKAGE);
  add_app (&script, type);
  return wk_script_load (&script);
}

/* @verdict may be NULL. */
static WkTrace *
load_new_launch (WkStartupType type, const char *verdict)
{
  WkScript script = WK_SCRIPT_INIT;

  add_launch (&script, "launchingActivity#7");
  if (verdict != NULL)
    wk_script_event (&script, 50100, 0, SERVER + 1,
                     "tracing_mark_write: I|300|launchingActivity#7:%s:" PACKAGE, verdict);
  wk_script_slice (&script, 5000, 6000, OTHER, "activityResume");
  add_app (&script, type);
  return wk_script_load (&script);
}

static void
assert_startup (const WkTrace *trace, WkStartupType type, int from, int to)
{
  assert_int_equal (trace->n_startups, 1);
  assert_int_equal (trace->startups->type, type);
  assert_int_equal (trace->startups->range.start, AT (from));
  assert_int_equal (trace->startups->range.end, AT (to));
  assert_int_equal (trace->startups->upid, wk_find_pid (trace, APP));
  assert_string_equal (wk_startup_package (trace, trace->startups), PACKAGE);
  assert_int_equal (wk_row_start (trace, trace->startups->frame), AT (40000));
}

static void
up_to_android_9_a_start_is_the_launching_slice (void **state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      g_autoptr (WkTrace) trace = load_old_launch (types[i], FALSE);

      assert_startup (trace, types[i], 2000, 50000);
    }
}

static void
up_to_android_9_a_bare_resume_is_a_hot_start (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  add_app (&script, WK_STARTUP_HOT);
  trace = wk_script_load (&script);
  assert_startup (trace, WK_STARTUP_HOT, 30000, 46000);
}

static void
from_android_10_a_start_begins_at_its_intent (void **state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      g_autoptr (WkTrace) trace = load_old_launch (types[i], TRUE);

      assert_startup (trace, types[i], 1000, 50000);
    }
}

static void
from_android_13_the_verdict_names_the_package_and_may_name_the_type (void **state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      g_autofree char *verdict = g_strconcat ("completed-", wk_startup_type_id (types[i]), NULL);
      g_autoptr (WkTrace) told = load_new_launch (WK_STARTUP_COLD, verdict);
      g_autoptr (WkTrace) untold = load_new_launch (types[i], "completed");

      assert_startup (told, types[i], 2000, 50000);
      assert_startup (untold, types[i], 2000, 50000);
    }
}

static void
a_launch_that_came_to_nothing_or_stayed_in_its_process_is_no_start (void **state)
{
  static const char *const verdicts[] = { NULL, "failed", "completed-same-process" };

  for (gsize i = 0; i < G_N_ELEMENTS (verdicts); i++)
    {
      g_autoptr (WkTrace) trace = load_new_launch (WK_STARTUP_WARM, verdicts[i]);

      assert_int_equal (trace->n_startups, 0);
    }
}

static void
the_phases_tile_a_cold_start_and_ask_about_the_apps_threads (void **state)
{
  static const struct
  {
    const char *title;
    int end;
    guint n_legs;
  } expected[] = {
    { "Process start", 10000, 1 }, { "bindApplication", 20000, 1 },
    { "activityStart", 30000, 1 }, { "activityResume", 40000, 1 },
    { "First frame", 46000, 2 },   { "Showing the window", 50000, 0 },
  };
  g_autoptr (WkTrace) trace = load_old_launch (WK_STARTUP_COLD, TRUE);
  WkPhase phases[WK_MOST_PHASES];

  assert_int_equal (wk_startup_phases (trace, trace->startups, phases), G_N_ELEMENTS (expected));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      assert_string_equal (phases[i].title, expected[i].title);
      assert_int_equal (phases[i].range.start, AT (i > 0 ? expected[i - 1].end : 1000));
      assert_int_equal (phases[i].range.end, AT (expected[i].end));
      assert_int_equal (phases[i].question.n_legs, expected[i].n_legs);
    }
  assert_int_equal (phases[4].question.legs[0].utid, wk_find_tid (trace, APP));
  assert_int_equal (phases[4].question.legs[1].utid, wk_find_tid (trace, RENDER));
}

static void
a_launchs_details_list_its_phases_with_links (void **state)
{
  g_autoptr (WkTrace) trace = load_new_launch (WK_STARTUP_HOT, "completed-hot");
  g_autoptr (WkDetails) details =
      wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW, trace->startups->launch }, NULL);

  expect (details, "Startup", "", "Hot start of " PACKAGE);
  assert_int_equal (expect (details, "Phases", "Launch", "28 ms")->link.time, AT (2000));
  assert_int_equal (expect (details, "Phases", "activityResume", "10 ms")->link.selection.id,
                    trace->startups->steps[WK_STARTUP_RESUME]);
  assert_int_equal (expect (details, "Phases", "First frame", "6 ms")->link.selection.id,
                    trace->startups->frame);
}

static void
a_launch_that_was_cancelled_or_stayed_in_its_process_is_no_start (void **state)
{
  for (int has_verdict = FALSE; has_verdict <= TRUE; has_verdict++)
    {
      WkScript script = WK_SCRIPT_INIT;
      g_autoptr (WkTrace) trace = NULL;

      wk_script_slice (&script, 1000, 1100, SERVER + 1, OBSERVER "IntentStarted");
      add_launch (&script, "launching: " PACKAGE);
      add_app (&script, WK_STARTUP_WARM);
      if (has_verdict)
        {
          add_launch (&script, "launchingActivity#7");
          wk_script_event (
              &script, 50050, 0, SERVER + 1,
              "tracing_mark_write: I|300|launchingActivity#7:completed-same-process:" PACKAGE);
          wk_script_slice (&script, 50100, 50200, SERVER + 1, OBSERVER "ActivityLaunchFinished");
        }
      trace = wk_script_load (&script);
      assert_int_equal (trace->n_startups, 0);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_launch_that_was_cancelled_or_stayed_in_its_process_is_no_start),
    cmocka_unit_test (up_to_android_9_a_start_is_the_launching_slice),
    cmocka_unit_test (up_to_android_9_a_bare_resume_is_a_hot_start),
    cmocka_unit_test (from_android_10_a_start_begins_at_its_intent),
    cmocka_unit_test (from_android_13_the_verdict_names_the_package_and_may_name_the_type),
    cmocka_unit_test (a_launch_that_came_to_nothing_or_stayed_in_its_process_is_no_start),
    cmocka_unit_test (the_phases_tile_a_cold_start_and_ask_about_the_apps_threads),
    cmocka_unit_test (a_launchs_details_list_its_phases_with_links),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

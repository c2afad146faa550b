#include "details-support.h"
#include "wk-findings.h"
#include "wk-script.h"
#include "wk-touches.h"

#define APP 100
#define RENDER 101
#define READER 301
#define DISPATCHER 302
#define WINDOW "org.example/org.example.Main"
#define OUTBOUND "oq:5f3a org.example/org.exam"

/* It is read at @time, and sent to the window's @queue 500 µs later. */
static void
add_touch (WkScript *script, int time, const char *name, const char *queue)
{
  script->comm = "InputReader";
  wk_script_slice (script, time, time + 40, READER, name);
  wk_script_slice (script, time + 50, time + 90, READER, "interceptMotionBeforeQueueing");
  wk_script_counter (script, time + 100, READER, "iq", 1);
  script->comm = "InputDispatcher";
  wk_script_counter (script, time + 300, DISPATCHER, "iq", 0);
  wk_script_slice (script, time + 400, time + 700, DISPATCHER, "dispatchMotionLocked");
  wk_script_counter (script, time + 500, DISPATCHER, queue, 1);
  wk_script_counter (script, time + 600, DISPATCHER, queue, 0);
  script->comm = NULL;
}

static void
add_delivery (WkScript *script, int time, const char *name)
{
  wk_script_counter (script, time - 20, APP, "aq:pending:" WINDOW, 1);
  wk_script_counter (script, time - 10, APP, "aq:pending:" WINDOW, 0);
  wk_script_event (script, time, 0, APP, "tracing_mark_write: S|100|deliverInputEvent|%d", time);
  if (name != NULL)
    wk_script_slice (script, time + 10, time + 290, APP, name);
  wk_script_event (script, time + 300, 0, APP, "tracing_mark_write: F|100|deliverInputEvent|%d",
                   time);
}

static void
add_frame (WkScript *script, int from, int to)
{
  wk_script_slice (script, from, to - 1000, APP, "Choreographer#doFrame");
  wk_script_slice (script, to - 1100, to, RENDER, "DrawFrame");
  wk_script_slice (script, to - 300, to - 100, RENDER, "queueBuffer");
}

static WkTouch
touch_of (const WkTrace *trace, WkRow row)
{
  WkTouch touch;

  assert_true (wk_slice_touch (trace, row, &touch));
  return touch;
}

static void
each_part_of_a_touch_links_to_the_others_and_to_its_frame (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  add_touch (&script, 1000, "notifyMotion", OUTBOUND);
  add_touch (&script, 2000, "notifyMotion", "oq:77b1 StatusBar");
  add_delivery (&script, 3000, "deliverInputEvent src=0x1002");
  add_frame (&script, 9000, 14000);
  trace = wk_script_load (&script);

  for (guint i = 0; i < 3; i++)
    {
      const WkRow parts[] = { wk_find_slice (trace, READER, 1000),
                              wk_find_slice (trace, DISPATCHER, 1400),
                              wk_find_slice (trace, APP, 3010) };
      g_autoptr (WkDetails) details =
          wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW, parts[i] }, NULL);

      assert_int_equal (expect (details, "Touch", "Read", "*")->link.selection.id, parts[0]);
      assert_int_equal (expect (details, "Touch", "Dispatched", "*")->link.selection.id, parts[1]);
      expect (details, "Touch", "Delivered", "deliverInputEvent*");
      assert_string_equal (expect (details, "Touch", "Answered by", "*")->note, "after 8 ms");
      expect (details, "Touch", "In all", "13 ms");
    }
  assert_false (wk_slice_touch (trace, wk_find_slice (trace, READER, 2000), &(WkTouch){ 0 }));
}

static void
an_events_id_counts_before_the_order_of_the_queues (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  add_touch (&script, 1000, "notifyMotion(id=0xa1)", OUTBOUND);
  add_touch (&script, 2000, "notifyMotion(id=0xb2)", OUTBOUND);
  add_delivery (&script, 3000, "deliverInputEvent src=0x1002 id=0xa1");
  add_frame (&script, 9000, 14000);
  add_delivery (&script, 9100, "deliverInputEvent src=0x1002 id=0xb2");
  trace = wk_script_load (&script);

  assert_int_equal (touch_of (trace, wk_find_slice (trace, APP, 3010)).read,
                    wk_find_slice (trace, READER, 1000));
  assert_int_equal (
      wk_row_start (trace, touch_of (trace, wk_find_slice (trace, READER, 2000)).delivery),
      AT (9100));
  assert_int_equal (wk_row_start (trace, touch_of (trace, wk_find_slice (trace, APP, 9110)).frame),
                    AT (9000));
}

static void
a_frame_after_a_long_rest_is_no_answer (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  add_touch (&script, 1000, "notifyMotion", OUTBOUND);
  add_delivery (&script, 3000, NULL);
  add_frame (&script, 500000, 505000);
  trace = wk_script_load (&script);

  assert_int_equal (touch_of (trace, wk_find_slice (trace, READER, 1000)).frame, WK_NONE);
}

static void
a_touch_whose_frame_draws_nothing_has_no_answer (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  script.comm = "InputReader";
  wk_script_waking (&script, 0, 0, READER - 1, APP);
  add_touch (&script, 1000, "notifyMotion", OUTBOUND);
  add_delivery (&script, 3000, NULL);
  wk_script_slice (&script, 9000, 10000, APP, "Choreographer#doFrame");
  add_frame (&script, 25000, 30000);
  trace = wk_script_load (&script);

  assert_int_equal (touch_of (trace, wk_find_slice (trace, READER, 1000)).frame, WK_NONE);
}

/* Two moves wait while the main thread is busy for 100 ms. Returns the time lost to slow touches.
 */
static WkTime
lost_behind (gboolean is_frame)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkFindings) findings = NULL;
  WkTime lost = 0;

  wk_script_counter (&script, 0, 200, "VsyncPeriod", 10 * WK_MSEC);
  if (is_frame)
    add_frame (&script, 500, 100500);
  else
    wk_script_slice (&script, 500, 100500, APP, "parse the feed");
  add_touch (&script, 1000, "notifyMotion", OUTBOUND);
  add_touch (&script, 95000, "notifyMotion", OUTBOUND);
  add_frame (&script, 101500, 106000);
  add_delivery (&script, 101600, NULL);
  trace = wk_script_load (&script);
  findings = wk_findings_new (trace, NULL);
  for (guint i = 0; i < findings->all->len; i++)
    {
      const WkFinding *finding = findings->all->pdata[i];

      lost += finding->kind == WK_FINDING_TOUCH ? finding->lost : 0;
    }
  return lost;
}

static void
a_touch_behind_a_long_message_loses_all_but_two_beats (void **state)
{
  assert_int_equal (lost_behind (FALSE), 80 * WK_MSEC);
}

static void
a_touch_behind_a_late_frame_loses_nothing_a_second_time (void **state)
{
  assert_int_equal (lost_behind (TRUE), 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (each_part_of_a_touch_links_to_the_others_and_to_its_frame),
    cmocka_unit_test (an_events_id_counts_before_the_order_of_the_queues),
    cmocka_unit_test (a_frame_after_a_long_rest_is_no_answer),
    cmocka_unit_test (a_touch_whose_frame_draws_nothing_has_no_answer),
    cmocka_unit_test (a_touch_behind_a_long_message_loses_all_but_two_beats),
    cmocka_unit_test (a_touch_behind_a_late_frame_loses_nothing_a_second_time),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

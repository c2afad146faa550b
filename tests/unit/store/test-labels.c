#include "wk-facts.h"
#include "wk-jank.h"
#include "wk-labels.h"
#include "wk-phone.h"

/* A trace of one counter whose unit is @unit, which is all that a label needs. */
static char *
label_in (const char *unit, double value)
{
  const WkStringEntry entries[2] = { 0 };
  const WkTrack track = { .type = WK_TRACK_GLOBAL_COUNTER, .unit = unit != NULL };
  const WkTrace trace = {
    .tracks = &track, .n_tracks = 1, .string_entries = entries, .string_bytes = unit, .n_strings = 2
  };

  return wk_value_label (&trace, 0, value);
}

static void
a_value_takes_the_prefix_that_suits_its_unit (void **state)
{
  static const struct
  {
    const char *unit;
    double value;
    const char *label;
  } cases[] = {
    { "kHz", 1785600, "1.79 GHz" },   { "MHz", 850, "850 MHz" },
    { "bytes", 46800000, "46.8 MB" }, { "bytes", 999600, "1 MB" },
    { "bytes/s", 0.5, "0.5 B/s" },    { "µJ", 2500000, "2.5 J" },
    { "mW", 0.25, "250 µW" },         { "mW", 0, "0 W" },
    { "µA", -312000, "-312 mA" },     { "µAh", 4100000, "4.1 Ah" },
    { "m°C", 41250.5, "41.3 °C" },    { "ns", 1500000, "1.5 ms" },
    { "%", 12.5, "12.5 %" },          { "pages", 2000000, "2M pages" },
    { NULL, 99999, "99999" },         { NULL, -123456, "-123k" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *label = label_in (cases[i].unit, cases[i].value);

      assert_string_equal (label, cases[i].label);
    }
}

static void
a_label_does_not_repeat_the_id_that_a_name_has (void **state)
{
  static const struct
  {
    const char *name;
    int tid;
    const char *label;
  } cases[] = {
    { "stream 7", 7, "stream 7" },     { "thread 7 (python)", 7, "thread 7 (python)" },
    { "stream 77", 7, "stream 77 7" }, { "binder:7_1", 7, "binder:7_1 7" },
    { "Device", -1, "Device" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          g_strdup_printf ("[{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{"
                           "\"name\":\"%s\"}},"
                           "{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":1,\"dur\":1,\"name\":\"a\"}]",
                           cases[i].tid, cases[i].name, cases[i].tid);
      g_autoptr (WkTrace) trace = wk_test_load_text (text);
      g_autofree char *label = wk_thread_label (trace, wk_trace_event (trace, 0).utid);

      assert_string_equal (label, cases[i].label);
    }
}

static void
a_frame_is_red_only_for_its_own_fault (void **state)
{
  static const struct
  {
    WkFrameReport report;
    WkTone tone;
  } cases[] = {
    { { 1, .jank = WK_JANK_NONE }, WK_TONE_GOOD },
    { { 1, .jank = WK_JANK_APP_DEADLINE | WK_JANK_BUFFER_STUFFING }, WK_TONE_BAD },
    { { 1, .jank = WK_JANK_SF_CPU_DEADLINE }, WK_TONE_WARNING },
    { { -1, .jank = WK_JANK_SF_CPU_DEADLINE }, WK_TONE_BAD },
    { { 1, .jank = WK_JANK_BUFFER_STUFFING }, WK_TONE_FAIR },
    { { 1, .jank = WK_JANK_DROPPED, .present = WK_PRESENT_DROPPED }, WK_TONE_NOTICE },
    { { 1, .jank = WK_JANK_NON_ANIMATING }, WK_TONE_QUIET },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_int_equal (wk_frame_report_tone (&cases[i].report), cases[i].tone);
}

static void
every_kind_of_jank_has_a_name_and_a_meaning (void **state)
{
  for (guint bit = WK_JANK_NONE << 1; bit <= WK_JANK_POWER_MODE_CHANGE; bit <<= 1)
    {
      g_autofree char *label = wk_jank_label (bit);

      assert_string_equal (label, wk_jank_code (bit));
      assert_non_null (wk_jank_meaning (bit));
    }
  assert_string_equal (wk_jank_code (0), "Unspecified");
  assert_string_equal (wk_jank_code (WK_JANK_NONE), "None");
  assert_string_equal (wk_jank_code (WK_JANK_APP_DEADLINE | WK_JANK_DISPLAY_HAL),
                       "Display HAL, App Deadline Missed");
  assert_string_equal (wk_present_code (WK_PRESENT_EARLY), "Early Present");
  assert_string_equal (wk_prediction_code (2), "Expired Prediction");
}

static void
the_facts_of_a_device_have_titles_and_units (void **state)
{
  g_autoptr (WkTrace) trace = wk_phone_load (0);
  g_autoptr (GArray) facts = wk_trace_facts (trace);
  const WkFact *fact = &g_array_index (facts, WkFact, 0);

  assert_int_equal (facts->len, 3);
  assert_string_equal (fact[0].title, "Build");
  assert_string_equal (fact[0].value, "example/phone:14");
  assert_string_equal (fact[2].title, "Memory");
  assert_true (g_pattern_match_simple ("8.0*GiB", fact[2].value));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_value_takes_the_prefix_that_suits_its_unit),
    cmocka_unit_test (a_label_does_not_repeat_the_id_that_a_name_has),
    cmocka_unit_test (a_frame_is_red_only_for_its_own_fault),
    cmocka_unit_test (every_kind_of_jank_has_a_name_and_a_meaning),
    cmocka_unit_test (the_facts_of_a_device_have_titles_and_units),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

#include "text/wk-line.h"
#include "wk-test.h"
#include "wk-trace-writer.h"

static const char *const samples[] = {
  "    RenderThread-4210  ( 4200) [005] d.h3 1229153.486697: sched_waking: comm=a pid=2",
  "    RenderThread-4210  [005] d..2 1229153.486698: tracing_mark_write: B|4200|a[1]",
  "    RenderThread-4211  [069] 1229153.486699123: f2fs_write_begin: dev = (253,5)",
  "          <idle>-0     [005] ...1 99: cpu_idle: state=1 cpu_id=5",
  "   a-1 [002] b c-43    [005] .... 1.000040: schedule <-do_nanosleep",
  "wifi:             flush-60    [000]     1.000020: tick:                 n=2",
  "  <...>-43      5d.h. 120us+: irq_handler_entry: irq=3 name=a[0]",
  " 1.000010 |   5)   a-1    |   1.200 us    |  schedule ();",
};

static void
assert_same_span (WkSpan a, WkSpan b)
{
  assert_int_equal (wk_span_length (a), wk_span_length (b));
  assert_memory_equal (a.at, b.at, wk_span_length (a));
}

/* Returns whether it is an event. */
static gboolean
check_line (WkLineCache *cache, const GString *text)
{
  /* A copy with no room after it lets AddressSanitizer see a read past the end. */
  g_autofree char *copy = g_memdup2 (text->str, text->len);
  const WkSpan span = { copy, copy + text->len };
  WkLine plain;
  WkLine cached;
  WkStringId comm;
  const gboolean is_event = wk_line_parse (span, &plain);

  if (wk_line_parse_cached (cache, span, &cached, &comm) != is_event)
    fail_msg ("The cache decides otherwise on: %s", text->str);
  if (!is_event)
    return FALSE;
  assert_int_equal (cached.time, plain.time);
  assert_int_equal (cached.clock, plain.clock);
  assert_int_equal (cached.tid, plain.tid);
  assert_int_equal (cached.pid, plain.pid);
  assert_int_equal (cached.cpu, plain.cpu);
  assert_int_equal (cached.flags, plain.flags);
  assert_int_equal (cached.form, plain.form);
  assert_int_equal (
      comm, wk_string_pool_add (cache->strings->pool, plain.comm.at, wk_span_length (plain.comm)));
  assert_same_span (cached.name, plain.name);
  assert_same_span (cached.payload, plain.payload);
  return TRUE;
}

static void
garble (GString *text, GRand *rand)
{
  static const char signs[] = "[]()-:.# 05ah";
  const gssize place = g_rand_int_range (rand, 1, (int) text->len + 1);
  const char sign = signs[g_rand_int (rand) % strlen (signs)];

  if (g_rand_int (rand) % 8 == 0)
    g_string_truncate (text, place);
  else if (g_rand_boolean (rand))
    g_string_insert_c (text, place, sign);
  else
    text->str[place - 1] = sign;
}

static void
a_line_reads_the_same_whatever_lines_came_before_it (void **state)
{
  g_autoptr (WkTraceWriter) writer = wk_trace_writer_new (NULL, "", -1, NULL);
  WkStringPool *pool = wk_trace_writer_strings (writer);
  g_autofree WkStringCache *strings = g_new0 (WkStringCache, 1);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (NULL);
  WkLineCache cache = { strings };

  strings->pool = pool;
  for (int i = 0; i < 20000; i++)
    {
      g_string_assign (text, samples[g_rand_int (rand) % G_N_ELEMENTS (samples)]);
      assert_true (check_line (&cache, text));
      for (int edits = 0; edits < 3; edits++)
        {
          garble (text, rand);
          check_line (&cache, text);
        }
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_line_reads_the_same_whatever_lines_came_before_it),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

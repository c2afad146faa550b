#include "wk-world.h"

#define N_THREADS 3
#define STEPS_PER_THREAD 120

/* Some are rare. */
static const char letters[] = "abcdeabcdeabcdefghijk";

static void
append_thread (WkWorld *world, guint tid, GString *json)
{
  int open = -1;
  int now = g_rand_int_range (world->random, 0, 10);
  int clock = 0;

  for (int step = 0; step < STEPS_PER_THREAD || open >= 0; step++)
    {
      const int pause = g_rand_int_range (world->random, 0, 4);
      const int ran = g_rand_int_range (world->random, 0, pause + 1);
      WkWorldCall *caller = open >= 0 ? &g_array_index (world->calls, WkWorldCall, open) : NULL;
      WkWorldCall call = { tid, .start = now + pause, .caller = open };
      const gboolean ends = caller != NULL && (step >= STEPS_PER_THREAD ||
                                               strlen (caller->stack) == WK_WORLD_MOST_DEPTH ||
                                               g_rand_double (world->random) < 0.45);

      now += pause;
      clock += ran;
      if (caller != NULL)
        caller->thread_self += ran;
      g_string_append_printf (json, "{\"pid\":1,\"tid\":%u,\"ts\":%d,\"tts\":%d,", tid, now, clock);
      if (ends)
        {
          g_string_append (json, "\"ph\":\"E\"},\n");
          caller->end = now;
          open = caller->caller;
          continue;
        }
      g_snprintf (call.stack, sizeof call.stack, "%s%c", caller != NULL ? caller->stack : "",
                  letters[g_rand_int_range (world->random, 0, sizeof letters - 1)]);
      g_string_append_printf (json, "\"ph\":\"B\",\"name\":\"%s\"},\n",
                              strchr (call.stack, '\0') - 1);
      open = (int) g_array_append_val (world->calls, call)->len - 1;
    }
}

/* A sample at each call's start, whose period is the call's length and 2. */
static void
append_samples (const WkWorld *world, GString *text)
{
  for (guint i = 0; i < world->calls->len; i++)
    {
      const WkWorldCall *call = &g_array_index (world->calls, WkWorldCall, i);

      g_string_append_printf (text, "app 1/%u [000] 0.%06d: %d cycles:\n", call->tid, call->start,
                              call->end - call->start + 2);
      for (gsize depth = strlen (call->stack); depth-- > 0;)
        g_string_append_printf (text, "\t  1000 %c+0x1 (/lib/%u.so)\n", call->stack[depth], i % 2);
      g_string_append (text, "\n");
    }
}

WkWorld
wk_world_make (guint32 seed, gboolean sampled)
{
  WkWorld world = { g_rand_new_with_seed (seed), g_array_new (FALSE, FALSE, sizeof (WkWorldCall)) };
  g_autoptr (GString) text = g_string_new ("[");

  for (guint tid = 1; tid <= N_THREADS; tid++)
    append_thread (&world, tid, text);
  g_string_append (
      text, "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"app\"}}]");
  if (sampled)
    append_samples (&world, g_string_truncate (text, 0));
  world.trace = wk_test_load_text (text->str);
  world.sources = wk_call_sources_new (world.trace);
  assert_int_equal (world.sources->len, 1);
  return world;
}

void
wk_world_clear (WkWorld *world)
{
  g_rand_free (world->random);
  g_array_unref (world->calls);
  g_ptr_array_unref (world->sources);
  wk_trace_unref (world->trace);
}

char
wk_world_pick_letter (WkWorld *world, double chance)
{
  return (char) (g_rand_double (world->random) < chance
                     ? letters[g_rand_int_range (world->random, 0, sizeof letters - 1)]
                     : '\0');
}

WkAsk
wk_world_make_ask (WkWorld *world)
{
  WkAsk ask = { .from = g_rand_int_range (world->random, -10, 150) };

  ask.to = ask.from + g_rand_int_range (world->random, 1, 200);
  ask.tid = g_rand_int_range (world->random, 0, N_THREADS + 1);
  ask.hidden = wk_world_pick_letter (world, 0.4);
  ask.focus = wk_world_pick_letter (world, 0.4);
  return ask;
}

WkStringId
wk_world_name_of (const WkWorld *world, char letter)
{
  return letter != '\0' ? wk_trace_find_string (world->trace, (char[]){ letter, '\0' }) : WK_NONE;
}

WkCalls *
wk_world_merge (const WkWorld *world, const WkAsk *ask, WkMeasureKind measure)
{
  WkCallRequest request = wk_call_request (world->trace, world->sources->pdata[0]);
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (WkUtid));
  g_autoptr (GArray) hidden = g_array_new (FALSE, FALSE, sizeof (WkStringId));

  g_array_append_vals (threads, &(WkUtid){ wk_trace_find_thread (world->trace, ask->tid, 0) }, 1);
  g_array_append_vals (hidden, &(WkStringId){ wk_world_name_of (world, ask->hidden) }, 1);
  request.measure = measure;
  request.range = (WkRange){ ask->from * WK_USEC, ask->to * WK_USEC };
  request.threads = ask->tid != 0 ? threads : NULL;
  request.hidden = hidden;
  request.focus = wk_world_name_of (world, ask->focus);
  return wk_calls_new (world->trace, &request, NULL, NULL);
}

/* The tables of real traces against the sums in the .answers file beside each. */

#include "stats-test.h"

#include <json-glib/json-glib.h>

/* The queries that a table answers, by how they begin. */
static const struct
{
  const char *query;
  WkStatsKind kind;
  const char *columns;
} questions[] = {
  { "> SELECT cpu, count(*), sum(dur) FROM sched JOIN thread USING (utid) WHERE tid != 0 AND dur "
    ">= 0 GROUP",
    WK_STATS_CPU, "cpu count cpu_time" },
  { "> SELECT tid, sum(dur) FROM thread_state JOIN thread USING (utid) WHERE state = 'Running' AND "
    "dur >= 0 GROUP",
    WK_STATS_THREAD_STATE, "tid total" },
  { "> SELECT name, count(*), sum(dur) FROM slice WHERE dur >= 0 AND name IN", WK_STATS_SLICE,
    "name count total" },
  { "> SELECT cpu, count(*), CAST(min(value) AS INT), CAST(max(value) AS INT) FROM counter",
    WK_STATS_COUNTER, "cpu count min max" },
};

static char *
answer_text (const char *line)
{
  g_autoptr (JsonNode) node = json_from_string (line, NULL);
  JsonArray *cells = json_node_get_array (node);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < json_array_get_length (cells); i++)
    {
      JsonNode *cell = json_array_get_element (cells, i);

      g_string_append (text, i > 0 ? "|" : "");
      if (json_node_get_value_type (cell) == G_TYPE_STRING)
        g_string_append (text, json_node_get_string (cell));
      else
        g_string_append_printf (text, "%" G_GINT64_FORMAT, json_node_get_int (cell));
    }
  return g_string_free (text, FALSE);
}

/* Returns how many rows @lines begins with. Each must be in the table. */
static guint
check_answer (WkTrace *trace, guint question, char **lines)
{
  g_autoptr (WkStats) stats =
      wk_stats_new (trace, questions[question].kind, wk_trace_range (trace), NULL, NULL, NULL);
  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint count = 0;

  for (guint row = 0; row < wk_stats_n_rows (stats); row++)
    g_hash_table_add (rows, row_text (stats, row, questions[question].columns));
  for (; lines[count] != NULL && lines[count][0] == '['; count++)
    {
      g_autofree char *expected = answer_text (lines[count]);

      if (!g_hash_table_contains (rows, expected))
        fail_msg ("%s has no row %s", trace->path, expected);
    }
  return count;
}

static void
check_trace (const char *name)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared (name);
  g_autofree char *path = g_strconcat (trace->path, ".answers", NULL);
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  guint n_checked = 0;

  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  lines = g_strsplit (text, "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    for (guint question = 0; question < G_N_ELEMENTS (questions); question++)
      if (g_str_has_prefix (lines[i], questions[question].query))
        n_checked += check_answer (trace, question, &lines[i + 1]);
  assert_true (n_checked > 0);
}

static void
android_traces_sum_up_to_their_answers (void **state)
{
  check_trace ("corpus/systrace/list-jank.html.gz");
  check_trace ("corpus/systrace/launcher.html.gz");
  check_trace ("corpus/systrace/flutter.html.gz");
  check_trace ("corpus/systrace/surfaceflinger.html");
  check_trace ("corpus/systrace/youtube.txt");
}

static void
a_linux_trace_sums_up_to_its_answers (void **state)
{
  check_trace ("corpus/stalls/stalls.txt");
}

static void
a_region_on_the_frame_timeline_gives_its_frames (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/perfetto/pixel7-frames.perfetto-trace");
  guint n_timelines = 0;

  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    if (wk_track_is_timeline (trace->tracks[id].type) &&
        trace->processes[trace->tracks[id].owner].frames != WK_NONE)
      {
        g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));

        assert_true (wk_stats_kinds_of (trace, g_array_append_val (tracks, id)) &
                     (1U << WK_STATS_FRAME));
        n_timelines++;
      }
  assert_true (n_timelines > 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (android_traces_sum_up_to_their_answers),
    cmocka_unit_test (a_linux_trace_sums_up_to_its_answers),
    cmocka_unit_test (a_region_on_the_frame_timeline_gives_its_frames),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}

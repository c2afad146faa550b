#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "wk-blocks.h"
#include "wk-error.h"
#include "wk-event-reader.h"
#include "wk-load-test.h"
#include "wk-pack.h"

typedef struct
{
  GCancellable *cancellable;
  guint cancel_at; /* which report of progress cancels, from 1 */

  guint n_reports;
  guint n_backwards;
  double fraction;
  guint n_previews;
  WkTrace *preview;
} Watcher;

static void
on_progress (double fraction, gpointer user_data)
{
  Watcher *watcher = user_data;

  watcher->n_backwards += fraction < watcher->fraction;
  watcher->fraction = fraction;
  if (++watcher->n_reports == watcher->cancel_at)
    g_cancellable_cancel (watcher->cancellable);
}

static void
on_preview (WkTrace *preview, gpointer user_data)
{
  Watcher *watcher = user_data;

  watcher->n_previews++;
  watcher->preview = wk_trace_ref (preview);
}

static WkTrace *
load_watched (const char *path, Watcher *watcher, GError **error)
{
  const WkLoadOptions options = { .progress = on_progress,
                                  .preview = on_preview,
                                  .user_data = watcher };

  wk_test_clear_cache ();
  return wk_load (path, &options, watcher->cancellable, error);
}

typedef enum
{
  FORM_PLAIN,
  FORM_PACKED,
  FORM_OUT_OF_ORDER, /* which takes a second pass, through the sorter */
  FORM_JSON,         /* whose slices are nested afterwards */
  N_FORMS
} Form;

static char *
simulate (const char *arguments, Form form)
{
  g_autofree char *all = g_strconcat (arguments, form == FORM_JSON ? " --format json" : "", NULL);
  g_autofree char *path = wk_test_simulate_file (all);
  g_autoptr (GBytes) content = NULL;

  if (form == FORM_PLAIN || form == FORM_JSON)
    return g_steal_pointer (&path);
  if (form == FORM_PACKED)
    content = wk_pack_zstd (wk_test_read (path));
  else
    content = wk_pack_join (wk_test_read (path), wk_pack_string ("a-1 [000] 0.000001: tick:\n"));
  return wk_test_write_bytes ("simulated", content);
}

static guint
count_open_files (void)
{
  g_autoptr (GDir) listing = g_dir_open ("/proc/self/fd", 0, NULL);
  guint count = 0;

  while (g_dir_read_name (listing) != NULL)
    count++;
  return count;
}

/* ---- Progress, previews and cancelling ---- */

static void
progress_only_rises_and_ends_at_one (void **state)
{
  for (Form form = 0; form < N_FORMS; form++)
    {
      g_autofree char *path = simulate ("--size 2M", form);
      Watcher watcher = { 0 };
      g_autoptr (WkTrace) trace = load_watched (path, &watcher, NULL);

      assert_true (watcher.n_reports > wk_trace_n_blocks (trace));
      assert_int_equal (watcher.n_backwards, 0);
      assert_true (watcher.fraction == 1);
      assert_int_equal (watcher.n_previews, 0);
    }
}

static void
a_large_file_first_shows_its_start (void **state)
{
  g_autofree char *path = wk_test_simulate_file ("--size 68M");
  Watcher watcher = { 0 };
  g_autoptr (WkTrace) trace = load_watched (path, &watcher, NULL);
  g_autoptr (WkTrace) preview = watcher.preview;
  g_autoptr (WkTrace) again = NULL;

  assert_int_equal (watcher.n_previews, 1);
  assert_int_equal (watcher.n_backwards, 0);
  assert_int_equal (trace->summary->extent, WK_EXTENT_WHOLE);
  assert_int_equal (preview->summary->extent, WK_EXTENT_PREVIEW);
  assert_in_range (preview->n_events, trace->n_events / 5, trace->n_events / 3);
  for (WkEventId event = 0; event < preview->n_events; event++)
    assert_int_equal (wk_event_time (preview, event), wk_event_time (trace, event));
  assert_true (preview->n_frames > 0);

  again =
      wk_load (path, &(WkLoadOptions){ .preview = on_preview, .user_data = &watcher }, NULL, NULL);
  assert_int_equal (again->n_events, trace->n_events);
  assert_int_equal (watcher.n_previews, 1);
}

static void
a_load_cancelled_at_any_step_stops_there_and_leaves_nothing (void **state)
{
  for (Form form = 0; form < N_FORMS; form++)
    {
      g_autofree char *path = simulate ("--size 1M", form);
      const guint n_files = count_open_files ();
      Watcher whole = { 0 };

      wk_trace_unref (load_watched (path, &whole, NULL));
      /* The last report says that it is done. */
      for (guint step = 0; step < whole.n_reports; step++)
        {
          g_autoptr (GCancellable) cancellable = g_cancellable_new ();
          g_autoptr (GError) error = NULL;
          Watcher watcher = { cancellable, step };

          if (step == 0)
            g_cancellable_cancel (cancellable);
          assert_null (load_watched (path, &watcher, &error));
          assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
          assert_in_range (watcher.n_reports, step, step + 1);
          assert_int_equal (wk_test_count_cache (), 0);
        }
      assert_int_equal (count_open_files (), n_files);
    }
}

/* ---- Running out ---- */

/* Returns whether the load went through. If not, it must blame @code and leave nothing behind. */
static gboolean
load_within (const char *path, const WkTrace *sound, int resource, rlim_t limit, int code)
{
  const guint n_files = count_open_files ();
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (GError) error = NULL;
  struct rlimit usual;

  wk_test_clear_cache ();
  assert_int_equal (getrlimit (resource, &usual), 0);
  assert_int_equal (setrlimit (resource, &(struct rlimit){ limit, usual.rlim_max }), 0);
  trace = wk_load (path, NULL, NULL, &error);
  assert_int_equal (setrlimit (resource, &usual), 0);

  if (trace != NULL)
    {
      g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);

      wk_assert_same_trace (trace, sound);
      assert_non_null (wk_event_reader_line (reader, 0, NULL));
      return TRUE;
    }
  wk_assert_contains (error->message, path);
  wk_assert_contains (error->message, g_strerror (code));
  assert_int_equal (wk_test_count_cache (), 0);
  assert_int_equal (count_open_files (), n_files);
  return FALSE;
}

static void
a_disk_that_fills_at_any_point_is_an_error_that_says_so (void **state)
{
  assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);
  for (Form form = 0; form < N_FORMS; form++)
    {
      g_autofree char *path = simulate ("--size 2M", form);
      g_autoptr (WkTrace) sound = wk_test_load (path);
      rlim_t limit = 0;

      while (!load_within (path, sound, RLIMIT_FSIZE, limit, EFBIG))
        limit += limit / 4 + 20000;
      assert_true (limit > 200000);
    }
}

static void
running_out_of_descriptors_at_any_point_is_an_error_that_says_so (void **state)
{
  for (Form form = 0; form < N_FORMS; form++)
    {
      g_autofree char *path = simulate ("--frames 1", form);
      g_autoptr (WkTrace) sound = wk_test_load (path);
      /* A few spare ones are for the sanitizers, and for removing the draft. */
      const rlim_t least = count_open_files () + 4;
      rlim_t limit = least;

      while (!load_within (path, sound, RLIMIT_NOFILE, limit, EMFILE))
        limit++;
      assert_true (limit > least);
    }
}

/* ---- Files that change or are cut ---- */

static char *
read_line (WkTrace *trace, WkEventId event, GError **error)
{
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);

  return g_strdup (wk_event_reader_line (reader, event, error));
}

static void
assert_line (WkTrace *trace, WkEventId event, const char *expected)
{
  g_autofree char *line = read_line (trace, event, NULL);

  assert_non_null (line);
  assert_string_equal (line, expected);
}

static void
a_change_in_place_costs_only_the_text_around_it (void **state)
{
  g_autofree char *path = simulate ("--size 1M", FORM_PLAIN);
  g_autoptr (WkTrace) trace = wk_test_load (path);
  g_autofree char *first = read_line (trace, 0, NULL);
  g_autoptr (GError) error = NULL;

  wk_test_flip_byte (path, -2);
  assert_null (read_line (trace, trace->n_events - 1, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_CHANGED));
  wk_assert_contains (error->message, path);
  assert_line (trace, 0, first);
}

static void
the_text_outlives_a_replaced_file_or_an_emptied_packed_one (void **state)
{
  for (Form form = FORM_PLAIN; form <= FORM_PACKED; form++)
    {
      g_autofree char *path = simulate ("--size 1M", form);
      g_autoptr (WkTrace) trace = wk_test_load (path);
      g_autofree char *last = read_line (trace, trace->n_events - 1, NULL);
      g_autofree char *other = wk_test_write ("other", "other", -1);

      assert_int_equal (form == FORM_PLAIN ? rename (other, path) : truncate (path, 0), 0);
      assert_line (trace, trace->n_events - 1, last);
    }
}

static const char *const events[] = {
  " a-1 (  1) [000] d..2 1.000001: sched_waking: comm=b pid=2 prio=120 target_cpu=000\n",
  (" a-1 (  1) [000] d..2 1.000002: sched_switch: prev_comm=a prev_pid=1 prev_prio=120 "
   "prev_state=S ==> next_comm=b next_pid=2 next_prio=120\n"),
  " b-2 (  1) [000] .... 1.000003: tracing_mark_write: B|1|线程\n",
  " b-2 (  1) [000] .... 1.000004: tracing_mark_write: C|1|depth|-12\n",
  " b-2 (  1) [000] .... 1.000005: cpu_frequency: state=300000 cpu_id=0\n",
};

/* @head and @tail go around the events. The line that the cut falls in may be an event or not. */
static void
check_cuts (const char *head, const char *tail)
{
  g_autoptr (GString) text = g_string_new (head);
  gsize line_ends[G_N_ELEMENTS (events)];
  guint n_whole = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    line_ends[i] = g_string_append (text, events[i])->len - 1;
  g_string_append (text, tail);

  for (gsize size = 0; size <= text->len; size++)
    {
      g_autofree char *name = g_strdup_printf ("cut-%zu-%zu", text->len, size);
      g_autofree char *path = wk_test_write (name, text->str, (gssize) size);
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = wk_load (path, &(WkLoadOptions){ TRUE }, NULL, &error);

      n_whole += n_whole < G_N_ELEMENTS (events) && size == line_ends[n_whole];
      if (trace == NULL)
        {
          assert_int_equal (n_whole, 0);
          assert_int_equal (error->domain, WK_ERROR);
          continue;
        }
      assert_in_range (trace->n_events, n_whole, MIN (n_whole + 1, G_N_ELEMENTS (events)));
      for (WkEventId event = 0; event < trace->n_events; event++)
        assert_int_equal (wk_event_time (trace, event), WK_SEC + (event + 1) * WK_USEC);
      assert_int_equal (trace->summary->faults[WK_FAULT_CUT_PAGE].count,
                        *tail != '\0' && size < text->len);
    }
}

static void
a_file_cut_at_any_byte_has_every_event_before_the_cut (void **state)
{
  check_cuts ("# tracer: nop\n", "");
  check_cuts ("<html>\n<script class=\"trace-data\">\n# tracer: nop\n", "</script>");
}

static void
bare_carriage_returns_are_named_as_the_cause_in_a_page_too (void **state)
{
  static const char *const texts[] = {
    "# tracer: nop\r#\ra-1 [000] 1.000001: tick:\r",
    "<html>\r<script class=\"trace-data\">\ra-1 [000] 1.000001: tick:\r</script>\r",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *path = wk_test_write ("returns", texts[i], -1);
      g_autoptr (GError) error = NULL;

      assert_null (wk_load (path, NULL, NULL, &error));
      wk_assert_contains (error->message, "carriage returns");
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (progress_only_rises_and_ends_at_one),
    cmocka_unit_test (a_large_file_first_shows_its_start),
    cmocka_unit_test (a_load_cancelled_at_any_step_stops_there_and_leaves_nothing),
    cmocka_unit_test (a_disk_that_fills_at_any_point_is_an_error_that_says_so),
    cmocka_unit_test (running_out_of_descriptors_at_any_point_is_an_error_that_says_so),
    cmocka_unit_test (a_change_in_place_costs_only_the_text_around_it),
    cmocka_unit_test (the_text_outlives_a_replaced_file_or_an_emptied_packed_one),
    cmocka_unit_test (a_file_cut_at_any_byte_has_every_event_before_the_cut),
    cmocka_unit_test (bare_carriage_returns_are_named_as_the_cause_in_a_page_too),
  };

  wk_test_use_own_cache ();
  return cmocka_run_group_tests (tests, NULL, NULL);
}

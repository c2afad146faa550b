/* What programs' markers say: sections, counters, frames and waits for locks. */

#include <string.h>

#include "wk-locks.h"
#include "wk-simulated.h"

typedef struct
{
  gint64 count;
  gint64 unfinished;
  WkTime total;
  WkTime self;
} Tally;

/* Returns a Tally for each string, of the threads' slices with that name. */
static Tally *
tally_slices (const WkTrace *trace)
{
  Tally *tallies = g_new0 (Tally, trace->n_strings);

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      WkRows rows =
          wk_track_rows (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES));

      for (WkRow row = rows.first; row < rows.end; row++)
        {
          Tally *tally = &tallies[trace->data[row].slice.name];
          WkRow parent = trace->data[row].slice.parent;
          WkTime duration = wk_row_duration (trace, row);

          tally->unfinished += duration < 0;
          if (duration < 0)
            continue;
          tally->count++;
          tally->total += duration;
          tally->self += duration;
          if (parent != WK_NONE && wk_row_duration (trace, parent) >= 0)
            tallies[trace->data[parent].slice.name].self -= duration;
        }
    }
  return tallies;
}

static void
slices_have_their_true_count_total_and_self_time (void **state)
{
  const WkSimulated *run = *state;
  g_autofree Tally *tallies = tally_slices (run->trace);

  for (WkTruth slice = { run }; wk_truth_next (&slice, "slice");)
    {
      g_autofree char *name = wk_truth_text (&slice, "name");
      WkStringId id = wk_trace_find_string (run->trace, name);

      if (id == WK_NONE)
        fail_msg ("No slice is called '%s'", name);
      wk_truth_expect (&slice, "count", tallies[id].count);
      wk_truth_expect (&slice, "unfinished", tallies[id].unfinished);
      wk_truth_expect (&slice, "total", tallies[id].total);
      wk_truth_expect (&slice, "self", tallies[id].self);
      tallies[id] = (Tally){ 0 };
    }
  for (WkStringId id = 0; id < run->trace->n_strings; id++)
    if (tallies[id].count + tallies[id].unfinished > 0)
      fail_msg ("No thread began '%s'", wk_trace_string (run->trace, id));
}

static WkRows
process_rows (const WkTruth *group, WkTrackType type)
{
  const WkTrace *trace = group->run->trace;
  g_autofree char *name = wk_truth_text (group, "name");
  gint64 pid = wk_truth_number (group, "pid");

  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    {
      const WkTrack *track = &trace->tracks[id];

      if (track->type == type && trace->processes[track->owner].pid == pid &&
          strcmp (wk_trace_string (trace, track->name), name) == 0)
        return wk_track_rows (trace, id);
    }
  return wk_track_rows (trace, WK_NONE);
}

static int
count_tracks (const WkTrace *trace, WkTrackType type)
{
  int count = 0;

  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    count += trace->tracks[id].type == type;
  return count;
}

static void
async_sections_have_their_true_count_and_total (void **state)
{
  const WkSimulated *run = *state;
  WkTruth async = { run };

  while (wk_truth_next (&async, "async"))
    {
      WkRows rows = process_rows (&async, WK_TRACK_PROCESS_ASYNC);

      wk_truth_expect_slices (&async, "", rows);
      wk_truth_expect (&async, "unfinished",
                       rows.end - rows.first - wk_truth_number (&async, "count"));
    }
  assert_int_equal (count_tracks (run->trace, WK_TRACK_PROCESS_ASYNC), async.number - 1);
}

static void
counters_have_their_true_samples (void **state)
{
  const WkSimulated *run = *state;
  WkTruth counter = { run };

  while (wk_truth_next (&counter, "counter"))
    wk_truth_expect_samples (&counter, "", process_rows (&counter, WK_TRACK_PROCESS_COUNTER));
  assert_int_equal (count_tracks (run->trace, WK_TRACK_PROCESS_COUNTER), counter.number - 1);
}

static void
frames_have_their_true_length_and_verdict (void **state)
{
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;
  WkTruth truth = { run };

  while (wk_truth_next (&truth, "frame"))
    {
      const WkFrame *frame;

      assert_in_range (truth.number, 1, trace->n_frames);
      frame = &trace->frames[truth.number - 1];
      wk_truth_expect (&truth, "pid", trace->processes[frame->upid].pid);
      wk_truth_expect (&truth, "vsync_id", frame->vsync_id);
      wk_truth_expect (&truth, "start", frame->start);
      wk_truth_expect (&truth, "duration", frame->end - frame->start);
      wk_truth_expect (&truth, "budget", frame->budget);
      wk_truth_expect (&truth, "late", (frame->flags & WK_ROW_LATE) != 0);
      assert_true (frame->flags & WK_ROW_DRAWN);
      assert_int_equal (trace->processes[frame->upid].app_rank, 1);
    }
  assert_int_equal (trace->n_frames, truth.number - 1);
}

static void
each_wait_for_a_lock_has_its_true_owner (void **state)
{
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;

  for (WkTruth truth = { run }; wk_truth_next (&truth, "lock");)
    {
      WkUtid blocked = wk_truth_thread (&truth, "blocked");
      WkRows rows =
          wk_track_rows (trace, wk_trace_thread_track (trace, blocked, WK_TRACK_THREAD_SLICES));
      WkTime start = wk_truth_number (&truth, "start");
      g_autoptr (WkLockWait) wait = NULL;

      for (WkRow row = rows.first; row < rows.end && wait == NULL; row++)
        if (wk_row_start (trace, row) == start)
          wait = wk_lock_wait_new (trace, row);
      if (wait == NULL)
        {
          fail_msg ("[%s] has no slice", truth.name);
          return;
        }
      assert_int_equal (wait->blocked, blocked);
      assert_int_equal (wait->owner, wk_truth_thread (&truth, "owner"));
      wk_truth_expect (&truth, "duration", wk_row_duration (trace, wait->slice));
      wk_truth_expect (&truth, "waiters", wait->waiters);
      wk_truth_expect_text (&truth, "blocked_method",
                            wait->blocked_site.method != NULL ? wait->blocked_site.method : "");
      wk_truth_expect_text (&truth, "owner_method",
                            wait->owner_site.method != NULL ? wait->owner_site.method : "");
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (slices_have_their_true_count_total_and_self_time),
    cmocka_unit_test (async_sections_have_their_true_count_and_total),
    cmocka_unit_test (counters_have_their_true_samples),
    cmocka_unit_test (frames_have_their_true_length_and_verdict),
    cmocka_unit_test (each_wait_for_a_lock_has_its_true_owner),
  };

  return wk_simulated_run (tests, G_N_ELEMENTS (tests));
}

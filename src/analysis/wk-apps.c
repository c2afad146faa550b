/* Which app the user was using. */

#include "wk-derive.h"

#include <stdlib.h>
#include <string.h>

#include "wk-lookup.h"
#include "wk-roles.h"
#include "wk-three-way.h"

/* In the order in which they decide. */
typedef enum
{
  KEY_INPUT,
  KEY_STARTED,
  KEY_LATE_DRAWN,
  KEY_DRAWN,
  KEY_CPU_TIME,
  N_KEYS
} Key;

typedef struct
{
  gint64 keys[N_KEYS];
  WkUpid upid;
  gboolean has_frames;
} Score;

/* Input channels that get a copy of every touch, whichever window it is for. */
static const char *const monitors[] = { "PointerEventDispatcher", "Monitor", "monitor",
                                        "edge-swipe", "swipe-up" };

static gboolean
is_window_queue (const char *counter)
{
  if (!g_str_has_prefix (counter, "aq:pending:"))
    return FALSE;
  /* An activity's window is called package/class, whatever words those hold. */
  for (gsize i = 0; i < G_N_ELEMENTS (monitors) && strchr (counter, '.') == NULL; i++)
    {
      if (strstr (counter, monitors[i]) != NULL)
        return FALSE;
    }
  return TRUE;
}

static void
count_queued_input (const WkTrace *trace, Score *scores)
{
  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    {
      const WkTrack *track = &trace->tracks[id];
      WkRows rows;

      if (track->type != WK_TRACK_PROCESS_COUNTER ||
          !is_window_queue (wk_trace_string (trace, track->name)))
        continue;
      rows = wk_track_all_rows (trace, id);
      for (WkRow row = rows.first; row < rows.end; row++)
        scores[track->owner].keys[KEY_INPUT] += wk_row_value (&trace->data[row]) > 0;
    }
}

static void
read_main_thread (const WkTrace *trace, const WkRoles *roles, WkUtid utid, Score *score)
{
  WkRows rows =
      wk_track_all_rows (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES));
  gint64 delivered = 0;

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      WkRole role = wk_roles_get (roles, &trace->data[row]);

      delivered += role == WK_ROLE_INPUT;
      score->keys[KEY_STARTED] |= role == WK_ROLE_STARTUP;
    }
  /* The slices and the counters tell of the same events. */
  score->keys[KEY_INPUT] = MAX (score->keys[KEY_INPUT], delivered);
}

/* Gesture detectors see the app's touches and a few more, so only a clear lead in input counts. */
static void
grade_input (Score *scores, gsize count)
{
  gint64 most = 0;

  for (gsize i = 0; i < count; i++)
    most = MAX (most, scores[i].keys[KEY_INPUT]);
  for (gsize i = 0; i < count; i++)
    {
      gint64 *input = &scores[i].keys[KEY_INPUT];

      if (*input > 0)
        *input = *input * 2 >= most ? 2 : 1;
    }
}

static int
compare_scores (const void *a, const void *b)
{
  const Score *x = a;
  const Score *y = b;

  for (Key key = 0; key < N_KEYS; key++)
    {
      if (x->keys[key] != y->keys[key])
        return x->keys[key] > y->keys[key] ? -1 : 1;
    }
  return WK_THREE_WAY (x->upid, y->upid);
}

void
wk_rank_apps (const WkTrace *trace,
              const WkRoles *roles,
              const WkFrame *frames,
              gsize n_frames,
              WkProcess *processes)
{
  g_autofree Score *scores = g_new0 (Score, trace->n_processes + 1);
  gsize n_apps = 0;

  for (gsize i = 0; i < n_frames; i++)
    {
      Score *score = &scores[frames[i].upid];
      gboolean drawn = (frames[i].flags & WK_ROW_DRAWN) != 0;

      score->has_frames = TRUE;
      score->keys[KEY_DRAWN] += drawn;
      score->keys[KEY_LATE_DRAWN] += drawn && (frames[i].flags & WK_ROW_LATE);
    }
  count_queued_input (trace, scores);

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      Score score = scores[upid];

      processes[upid].app_rank = 0;
      if (wk_roles_in_thread (roles, processes[upid].main_thread, WK_ROLE_INPUT, WK_ROLE_STARTUP))
        read_main_thread (trace, roles, processes[upid].main_thread, &score);
      score.upid = upid;
      score.keys[KEY_CPU_TIME] = processes[upid].cpu_time;
      if ((score.has_frames || score.keys[KEY_INPUT] > 0 || score.keys[KEY_STARTED]) &&
          !g_str_equal (wk_trace_string (trace, processes[upid].name), "system_server"))
        scores[n_apps++] = score;
    }

  grade_input (scores, n_apps);
  qsort (scores, n_apps, sizeof *scores, compare_scores);
  for (gsize i = 0; i < n_apps; i++)
    processes[scores[i].upid].app_rank = (guint32) i + 1;
}

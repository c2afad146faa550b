#include "wk-touches.h"

#include <string.h>

#include "wk-landmarks.h"

#define DELIVERY "deliverInputEvent"
#define NOTIFY "notifyMotion"
#define PENDING "aq:pending:"
#define OUTBOUND "oq:"

/* Android gives up on an app that leaves a touch unanswered for this long. */
#define TOUCH_REACH (5 * WK_SEC)
/* InputReader queues an event straight after the slice in which it filters it. */
#define READ_REACH (10 * WK_MSEC)
#define DELIVERY_DEPTH 4
#define DELIVERY_REACH 16
#define FRAME_REACH 3
#define SLICE_REACH 256
/* A UI thread that rests for more frames than this had no answer to draw. */
#define REST_BEATS 3

/* ---- Routes ---- */

/* Returns the rest of the name of a counter that starts with @prefix, or NULL. */
static const char *
counter_after (const WkTrace *trace, WkTrackId track, const char *prefix)
{
  const char *name = wk_counter_name (trace, track);

  return name != NULL && strncmp (name, prefix, strlen (prefix)) == 0 ? name + strlen (prefix)
                                                                      : NULL;
}

/* InputDispatcher puts a word or two before the window's name, and cuts it short. */
static gboolean
names_window (const char *counter, const char *window)
{
  for (const char *word = counter; *word != '\0';)
    {
      if (strncmp (word, window, MIN (strlen (word), strlen (window))) == 0)
        return TRUE;
      word += strcspn (word, " ");
      word += *word == ' ';
    }
  return FALSE;
}

static void
find_outbound (WkInputRoute *route, WkTrackId track)
{
  const WkTrace *trace = route->trace;
  const WkLane *lane = wk_trace_lane (trace, track, 0);
  const char *name = counter_after (trace, track, OUTBOUND);

  for (guint i = 0; name != NULL && i < route->n_windows; i++)
    {
      WkInputWindow *window = &route->windows[i];
      const WkLane *other = window->outbound;

      if (names_window (name, window->name) &&
          (other == NULL || lane->end - lane->first > other->end - other->first))
        window->outbound = lane;
    }
}

/* Finds only the app's end. */
static void
find_deliveries (WkInputRoute *route, const WkTrace *trace, WkUpid upid)
{
  *route = (WkInputRoute){
    trace,
    upid,
    wk_trace_thread_track (trace, trace->processes[upid].main_thread, WK_TRACK_THREAD_SLICES),
    .reader = WK_NONE,
    .dispatcher = WK_NONE,
  };
  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    {
      const WkTrack *track = &trace->tracks[id];
      const char *window = track->owner == upid ? counter_after (trace, id, PENDING) : NULL;

      if (track->owner != upid)
        continue;
      if (track->type == WK_TRACK_PROCESS_ASYNC &&
          g_str_equal (wk_trace_string (trace, track->name), DELIVERY))
        route->deliveries = id;
      else if (window != NULL && route->n_windows < WK_MOST_WINDOWS)
        route->windows[route->n_windows++] =
            (WkInputWindow){ window, wk_trace_lane (trace, id, 0) };
    }
}

void
wk_input_route_init (WkInputRoute *route, const WkTrace *trace, WkUpid upid)
{
  find_deliveries (route, trace, upid);
  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    find_outbound (route, id);
  route->inbound = wk_find_counter (trace, "iq");
  if (route->inbound == NULL)
    return;
  upid = trace->tracks[route->inbound->track].owner;
  route->reader = wk_process_find_thread (trace, upid, "InputReader");
  route->dispatcher = wk_process_find_thread (trace, upid, "InputDispatcher");
}

static WkRow
find_delivery (const WkInputRoute *route, WkRange range, gboolean last)
{
  const WkTrace *trace = route->trace;
  WkRow found = WK_NONE;
  const WkLane *lane;

  if (route->deliveries != WK_NONE &&
      trace->tracks[route->deliveries].type == WK_TRACK_THREAD_SLICES)
    return wk_thread_find_slice (trace, trace->tracks[route->deliveries].owner, DELIVERY_DEPTH,
                                 range, DELIVERY, last);
  for (guint level = 0;
       level < DELIVERY_REACH && (lane = wk_trace_lane (trace, route->deliveries, level)); level++)
    {
      const WkRow row = last ? wk_lane_last_until (trace, lane, range.end - 1)
                             : wk_lane_first_from (trace, lane, range.start);

      if (row < lane->end && wk_row_start (trace, row) >= range.start &&
          wk_row_start (trace, row) < range.end &&
          (found == WK_NONE || (wk_row_start (trace, row) > wk_row_start (trace, found)) == last))
        found = row;
    }
  return found;
}

WkRow
wk_input_route_next (const WkInputRoute *route, WkRange range)
{
  WkRow found = WK_NONE;

  /* In short stretches, since a search among a thread's slices reads all of its range. */
  for (WkTime step = READ_REACH; found == WK_NONE && range.start < range.end; step *= 2)
    {
      const WkTime end = range.start + MIN (step, range.end - range.start);

      found = find_delivery (route, (WkRange){ range.start, end }, FALSE);
      range.start = end;
    }
  return found;
}

/* ---- Forwards, to the frame ---- */

static gboolean
rests_in (const WkTrace *trace, WkRange range, const WkFrame *frame)
{
  const WkLane *lane =
      wk_thread_lane (trace, trace->processes[frame->upid].main_thread, WK_TRACK_THREAD_SLICES);
  const WkLane *states =
      wk_thread_lane (trace, trace->processes[frame->upid].main_thread, WK_TRACK_THREAD_STATE);
  const WkRows rows = wk_lane_rows_in (trace, lane, range);

  for (WkRow row = rows.first; row <= rows.end && row - rows.first < SLICE_REACH; row++)
    {
      const WkTime until = row < rows.end ? wk_row_start (trace, row) : range.end;
      const WkRow state = wk_lane_row_at (trace, states, range.start + (until - range.start) / 2);

      if ((until - range.start) / REST_BEATS > frame->budget &&
          (state == WK_NONE || (trace->data[state].state & WK_STATE_SLEEPING)))
        return TRUE;
      range.start = row < rows.end ? wk_row_end (trace, row) : until;
    }
  return rows.end - rows.first >= SLICE_REACH;
}

/* The frame in whose doFrame it was delivered, or else the next; unless that drew nothing. */
static WkRow
find_answer (const WkTrace *trace, WkUpid upid, WkRow delivery)
{
  const WkTime time = wk_row_start (trace, delivery);
  const WkFrame *answer = NULL;
  WkRow found = WK_NONE;
  const WkLane *lane;

  for (guint level = 0; (lane = wk_trace_lane (trace, trace->processes[upid].frames, level));
       level++)
    {
      const WkRows rows = wk_lane_rows_in (trace, lane, (WkRange){ time, time + TOUCH_REACH });

      for (WkRow row = rows.first; row < rows.end && row - rows.first < FRAME_REACH; row++)
        {
          const WkFrame *frame = wk_row_frame (trace, row);

          if ((answer == NULL || frame->start < answer->start) &&
              (frame->start >= time || (wk_row_start (trace, frame->ui_slice) <= time &&
                                        time < wk_row_end (trace, frame->ui_slice))))
            {
              answer = frame;
              found = row;
            }
        }
    }
  if (answer == NULL || !(answer->flags & WK_ROW_DRAWN))
    return WK_NONE;
  if (answer->start > wk_row_end (trace, delivery) &&
      rests_in (trace, (WkRange){ wk_row_end (trace, delivery), answer->start }, answer))
    return WK_NONE;
  return found;
}

WkRow
wk_frame_delivery (const WkTrace *trace, WkRow row)
{
  const WkFrame *frame = wk_row_frame (trace, row);
  WkRange range = { frame->start - TOUCH_REACH,
                    MIN (frame->end, wk_row_end (trace, frame->ui_slice)) };
  WkRow found = WK_NONE;
  WkInputRoute route;

  find_deliveries (&route, trace, frame->upid);
  for (guint i = 0; i < DELIVERY_REACH; i++)
    {
      const WkRow delivery = find_delivery (&route, range, TRUE);

      if (delivery == WK_NONE || find_answer (trace, frame->upid, delivery) != row)
        break;
      found = delivery;
      range.end = wk_row_start (trace, delivery);
    }
  return found;
}

/* ---- Backwards, to InputReader ---- */

/* The queue of the window whose own counter changed last before the delivery. */
static const WkLane *
outbound_at (const WkInputRoute *route, WkTime time)
{
  const WkLane *outbound = NULL;
  WkTime latest = time - TOUCH_REACH;

  for (guint i = 0; i < route->n_windows; i++)
    {
      const WkRow row = wk_lane_last_until (route->trace, route->windows[i].pending, time);

      if (row != WK_NONE && wk_row_start (route->trace, row) >= latest)
        {
          latest = wk_row_start (route->trace, row);
          outbound = route->windows[i].outbound;
        }
    }
  return outbound;
}

/* From Android 11 on, both ends name the event's id. */
static WkRow
find_read_by_id (const WkInputRoute *route, WkRow delivery)
{
  const WkTrace *trace = route->trace;
  const WkTime time = wk_row_start (trace, delivery);
  const WkRow named =
      wk_thread_find_slice (trace, trace->processes[route->upid].main_thread, DELIVERY_DEPTH,
                            wk_row_range (trace, delivery), DELIVERY, FALSE);
  const char *id = named != WK_NONE ? strstr (wk_slice_name (trace, named), " id=") : NULL;
  g_autofree char *name = id != NULL ? g_strconcat (NOTIFY "(", id + 1, ")", NULL) : NULL;

  if (name == NULL)
    return WK_NONE;
  return wk_thread_find_slice (trace, route->reader, 1, (WkRange){ time - TOUCH_REACH, time }, name,
                               TRUE);
}

/* Returns the top slice that wrote @sample or ended within @reach before it, or else @sample. */
static WkRow
writer_of (const WkTrace *trace, WkUtid utid, WkRow sample, WkTime reach)
{
  const WkRow row = wk_lane_last_until (trace, wk_thread_lane (trace, utid, WK_TRACK_THREAD_SLICES),
                                        wk_row_start (trace, sample));

  return row != WK_NONE && wk_row_end (trace, row) + reach >= wk_row_start (trace, sample) ? row
                                                                                           : sample;
}

/* The event is named in one slice, and filtered in another before it is queued. */
static WkRow
find_read (const WkInputRoute *route, WkRow queued)
{
  const WkTime time = wk_row_start (route->trace, queued);
  const WkRow earlier =
      wk_last_edge (route->trace, route->inbound, WK_RISE, (WkRange){ time - READ_REACH, time });
  const WkRange since = { earlier != WK_NONE ? wk_row_start (route->trace, earlier)
                                             : time - READ_REACH,
                          time + 1 };
  const WkRow named = wk_thread_find_slice (route->trace, route->reader, 1, since, NOTIFY, TRUE);

  return named != WK_NONE ? named : writer_of (route->trace, route->reader, queued, READ_REACH);
}

/* @sent is a rise of a window's queue. */
static void
set_origin (const WkInputRoute *route, WkRow sent, WkTouch *touch)
{
  const WkTrace *trace = route->trace;
  const WkTime time = wk_row_start (trace, sent);
  const WkRow taken =
      wk_last_edge (trace, route->inbound, WK_FALL, (WkRange){ time - TOUCH_REACH, time + 1 });
  const WkRow queued = taken != WK_NONE ? wk_queue_entry (trace, route->inbound, taken) : WK_NONE;

  touch->dispatch = writer_of (trace, route->dispatcher, sent, 0);
  touch->range.start = wk_row_start (trace, touch->dispatch);
  touch->read = queued != WK_NONE ? find_read (route, queued) : WK_NONE;
  if (touch->read != WK_NONE)
    touch->range.start = MIN (touch->range.start, wk_row_start (trace, touch->read));
}

WkTouch
wk_input_route_follow (const WkInputRoute *route, WkRow delivery)
{
  const WkTrace *trace = route->trace;
  const WkTime time = wk_row_start (trace, delivery);
  const WkLane *outbound = outbound_at (route, time);
  const WkRow read = find_read_by_id (route, delivery);
  const WkRange before = { read != WK_NONE ? wk_row_start (trace, read) : time - TOUCH_REACH,
                           time };
  const WkRow sent =
      (read != WK_NONE ? wk_first_edge : wk_last_edge) (trace, outbound, WK_RISE, before);
  const WkRow previous = find_delivery (route, (WkRange){ time - TOUCH_REACH, time }, TRUE);
  const WkRow oldest = wk_first_edge (
      trace, outbound, WK_RISE,
      (WkRange){ previous != WK_NONE ? wk_row_start (trace, previous) : time - TOUCH_REACH, time });
  WkTouch touch = { WK_NONE,
                    WK_NONE,
                    delivery,
                    find_answer (trace, route->upid, delivery),
                    wk_row_range (trace, delivery),
                    time };

  if (sent != WK_NONE)
    {
      set_origin (route, sent, &touch);
      touch.sent =
          MIN (wk_row_start (trace, sent), oldest != WK_NONE ? wk_row_start (trace, oldest) : time);
    }
  if (read != WK_NONE)
    {
      touch.read = read;
      touch.range.start = wk_row_start (trace, read);
    }
  if (touch.frame != WK_NONE)
    touch.range.end = MAX (touch.range.end, wk_row_end (trace, touch.frame));
  return touch;
}

/* ---- From any slice ---- */

/* Returns when InputDispatcher worked on the event of @slice: until it took the next. */
static WkRange
dispatch_span (const WkInputRoute *route, WkRow slice)
{
  const WkTrace *trace = route->trace;
  const WkRange span = wk_row_range (trace, slice);
  WkRow taken = WK_NONE;
  WkRow next;

  if (wk_row_thread (trace, slice) == route->reader)
    {
      const WkRow queued = wk_first_edge (trace, route->inbound, WK_RISE,
                                          (WkRange){ span.start, span.end + READ_REACH });

      taken = queued != WK_NONE ? wk_queue_exit (trace, route->inbound, queued) : WK_NONE;
    }
  else if (wk_row_thread (trace, slice) == route->dispatcher)
    taken = wk_last_edge (trace, route->inbound, WK_FALL,
                          (WkRange){ span.start - READ_REACH, span.start + 1 });
  if (taken == WK_NONE)
    return (WkRange){ 0 };
  next = wk_first_edge (
      trace, route->inbound, WK_FALL,
      (WkRange){ wk_row_start (trace, taken) + 1, wk_row_start (trace, taken) + TOUCH_REACH });
  return (WkRange){ wk_row_start (trace, taken), next != WK_NONE
                                                     ? wk_row_start (trace, next)
                                                     : wk_row_start (trace, taken) + TOUCH_REACH };
}

static gboolean
follow_into (const WkTrace *trace, WkUpid upid, WkRow slice, WkTouch *touch)
{
  WkInputRoute route;

  wk_input_route_init (&route, trace, upid);
  for (guint i = 0; i < route.n_windows; i++)
    {
      const WkLane *outbound = route.windows[i].outbound;
      const WkRow sent = wk_first_edge (trace, outbound, WK_RISE, dispatch_span (&route, slice));
      WkRange after = { sent != WK_NONE ? wk_row_start (trace, sent) : 0 };

      after.end = after.start + TOUCH_REACH;
      for (guint j = 0; sent != WK_NONE && j < DELIVERY_REACH; j++)
        {
          const WkRow delivery = wk_input_route_next (&route, after);
          WkRow read;

          if (delivery == WK_NONE)
            break;
          after.start = wk_row_start (trace, delivery) + 1;
          *touch = wk_input_route_follow (&route, delivery);
          read = touch->read;
          set_origin (&route, sent, touch);
          /* A delivery that names an earlier event left this one for the next. */
          if (outbound_at (&route, wk_row_start (trace, delivery)) == outbound &&
              (read == WK_NONE || wk_row_start (trace, read) >= touch->range.start))
            return TRUE;
        }
    }
  return FALSE;
}

static gboolean
is_input_thread (const WkTrace *trace, WkUtid utid)
{
  const char *name = wk_trace_string (trace, trace->threads[utid].name);

  return g_str_equal (name, "InputReader") || g_str_equal (name, "InputDispatcher");
}

gboolean
wk_slice_touch (const WkTrace *trace, WkRow slice, WkTouch *touch)
{
  const WkTrack *track = wk_row_track (trace, slice);
  const gboolean is_threads = track->type == WK_TRACK_THREAD_SLICES;
  const WkUpid owner = is_threads ? trace->threads[track->owner].upid : track->owner;
  guint32 best = G_MAXUINT32;

  if ((!is_threads && track->type != WK_TRACK_PROCESS_ASYNC) || owner == WK_NONE)
    return FALSE;
  if (g_str_has_prefix (wk_slice_name (trace, slice), DELIVERY))
    {
      WkInputRoute route;

      wk_input_route_init (&route, trace, owner);
      *touch = wk_input_route_follow (&route, slice);
      return TRUE;
    }
  if (!is_threads || !is_input_thread (trace, track->owner))
    return FALSE;
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const guint32 rank = trace->processes[upid].app_rank;
      WkTouch found;

      if (rank > 0 && rank < best && follow_into (trace, upid, slice, &found))
        {
          *touch = found;
          best = rank;
        }
    }
  return best != G_MAXUINT32;
}

#include "wk-derived.h"

#include "wk-derive.h"
#include "wk-digests.h"
#include "wk-lanes.h"
#include "wk-process-loads.h"
#include "wk-side-job.h"

typedef struct
{
  WkLaneId lane;
  WkTime end;
} FrameLane;

typedef struct
{
  const WkTrace *trace;
  GCancellable *cancellable;
  const WkRoles *roles;
  WkLanes *lanes;
  WkProcess *processes;
  GArray *frames;
  GArray *frame_lanes; /* of the process whose frames are coming */
} Deriving;

/* This waits for the end of the load since a thread may run long before it tells its process. */
static void
add_loads (Deriving *deriving)
{
  wk_add_process_loads (deriving->trace, deriving->lanes, deriving->processes,
                        deriving->cancellable);
}

/* ---- Frames ---- */

/* A frame's DrawFrame may still run when the next frame starts: each takes the topmost free lane.
 */
static void
add_frame (const WkFrame *frame, gpointer user_data)
{
  Deriving *deriving = user_data;
  GArray *lanes = deriving->frame_lanes;
  WkTrackId *track = &deriving->processes[frame->upid].frames;
  WkWholeRow row = { frame->start,
                     frame->end,
                     { .event = deriving->trace->data[frame->ui_slice].event } };
  guint level = 0;

  row.data.flags = frame->flags;
  row.data.frame = deriving->frames->len;
  g_array_append_val (deriving->frames, *frame);
  if (*track == WK_NONE)
    {
      *track = wk_lanes_add_track (deriving->lanes, WK_TRACK_PROCESS_FRAMES, frame->upid, 0);
      g_array_set_size (lanes, 0);
    }
  while (level < lanes->len && g_array_index (lanes, FrameLane, level).end > frame->start)
    level++;
  if (level == lanes->len)
    {
      FrameLane lane = { wk_lanes_add_lane (deriving->lanes, *track, WK_NONE) };

      g_array_append_val (lanes, lane);
    }
  g_array_index (lanes, FrameLane, level).end = frame->end;
  wk_lanes_add_row (deriving->lanes, g_array_index (lanes, FrameLane, level).lane, &row);
}

static void
add_frames (Deriving *deriving)
{
  GArray *frames = deriving->frames;

  wk_find_frames (deriving->trace, deriving->roles, add_frame, deriving, deriving->cancellable);
  wk_rank_apps (deriving->trace, deriving->roles, (const WkFrame *) frames->data, frames->len,
                deriving->processes);
}

/* ---- Steps ---- */

typedef struct
{
  WkTraceWriter *writer;
  GCancellable *cancellable;
  WkRoles roles;
} Steps;

static gboolean
write_summary (WkTraceWriter *writer, GError **error)
{
  g_autoptr (WkTrace) trace = wk_trace_writer_map (writer, error);
  g_autofree WkCpu *cpus = NULL;
  WkSummary summary;
  gsize size;

  if (trace == NULL)
    return FALSE;
  summary = *trace->summary;
  size = trace->n_cpus * sizeof *cpus;
  cpus = g_memdup2 (trace->cpus, size);
  summary.n_clusters = wk_find_clusters (trace, cpus);
  summary.stale_time = wk_find_stale_time (trace);
  g_clear_pointer (&trace, wk_trace_unref);

  wk_trace_writer_replace (writer, WK_TABLE_SUMMARY, &summary, sizeof summary);
  wk_trace_writer_replace (writer, WK_TABLE_CPUS, cpus, size);
  return TRUE;
}

/* Lets @add give processes further tracks, from all that was written before. */
static gboolean
write_tracks (WkTraceWriter *writer, void (*add) (Deriving *), Deriving deriving, GError **error)
{
  g_autoptr (WkTrace) trace = wk_trace_writer_map (writer, error);
  g_autoptr (WkLanes) lanes = trace != NULL ? wk_lanes_new (writer, error) : NULL;
  g_autofree WkProcess *processes = NULL;
  gsize size;

  if (lanes == NULL)
    return FALSE;
  size = trace->n_processes * sizeof *processes;
  deriving.trace = trace;
  deriving.lanes = lanes;
  deriving.processes = processes = g_memdup2 (trace->processes, size);
  add (&deriving);
  g_clear_pointer (&trace, wk_trace_unref);

  wk_trace_writer_replace (writer, WK_TABLE_PROCESSES, processes, size);
  return wk_lanes_write (lanes, deriving.cancellable, error);
}

static gboolean
write_startups (Steps *steps, GError **error)
{
  WkTraceWriter *writer = steps->writer;
  g_autoptr (WkTrace) trace = wk_trace_writer_map (writer, error);
  g_autoptr (GArray) startups = trace != NULL ? wk_find_startups (trace) : NULL;

  if (startups != NULL)
    wk_file_writer_append (wk_trace_writer_table (writer, WK_TABLE_STARTUPS), startups->data,
                           startups->len * sizeof (WkStartup));
  return startups != NULL;
}

typedef struct
{
  Steps *steps;
  const WkTrace *trace; /* its summary, CPUs and processes are being replaced */
} Casting;

static gpointer
find_roles (gpointer data)
{
  const Casting *casting = data;

  wk_roles_init (&casting->steps->roles, casting->trace, casting->steps->cancellable);
  return NULL;
}

/* The roles are found meanwhile. */
static gboolean
write_loads (Steps *steps, GError **error)
{
  g_autoptr (WkTrace) trace = wk_trace_writer_map (steps->writer, error);
  Casting casting = { steps, trace };
  WkSideJob job;
  gboolean done;

  if (trace == NULL)
    return FALSE;
  wk_side_job_start (&job, find_roles, &casting);
  done = write_summary (steps->writer, error) &&
         write_tracks (steps->writer, add_loads, (Deriving){ .cancellable = steps->cancellable },
                       error);
  wk_side_job_wait (&job);
  return done;
}

static gboolean
write_frames (Steps *steps, GError **error)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (WkFrame));
  g_autoptr (GArray) frame_lanes = g_array_new (FALSE, FALSE, sizeof (FrameLane));
  Deriving deriving = { .cancellable = steps->cancellable,
                        .roles = &steps->roles,
                        .frames = frames,
                        .frame_lanes = frame_lanes };

  if (!write_tracks (steps->writer, add_frames, deriving, error))
    return FALSE;
  wk_trace_writer_replace (steps->writer, WK_TABLE_FRAMES, frames->data,
                           frames->len * sizeof (WkFrame));
  return TRUE;
}

/* Frames follow loads, since a process's load tells a stall from a pause. */
static gboolean (*const writers[]) (Steps *, GError **) = {
  write_loads,
  write_frames,
  write_startups,
};

/* ---- Digests ---- */

typedef struct Digesting Digesting;

struct Digesting
{
  WkTraceWriter *writer;
  GCancellable *cancellable;
  Digesting *before; /* which must end first; or NULL */
  WkTrace *trace;    /* owned; only its rows, lanes and tracks are read, which are never replaced */
  guint32 n_lanes;
  WkSideJob job;
};

static gpointer
digest_lanes (gpointer data)
{
  Digesting *digesting = data;

  if (digesting->before != NULL)
    wk_side_job_wait (&digesting->before->job);
  wk_write_digests (digesting->writer, digesting->trace,
                    digesting->before != NULL ? digesting->before->n_lanes : 0,
                    digesting->cancellable);
  digesting->n_lanes = digesting->trace->n_lanes;
  g_clear_pointer (&digesting->trace, wk_trace_unref);
  return NULL;
}

static void
lend_digests (WkTraceWriter *writer, gboolean is_lent)
{
  wk_trace_writer_set_lent (writer, WK_TABLE_DIGESTS, is_lent);
  wk_trace_writer_set_lent (writer, WK_TABLE_DIGEST_RUNS, is_lent);
}

/* Beside each step, the lanes that came before it are digested. The last step adds none. */
gboolean
wk_write_derived (WkTraceWriter *writer, GCancellable *cancellable, GError **error)
{
  Digesting digestings[G_N_ELEMENTS (writers)];
  Steps steps = { writer, cancellable };
  Digesting *last = NULL;
  gboolean done = TRUE;

  lend_digests (writer, TRUE);
  for (guint i = 0; done && i < G_N_ELEMENTS (writers); i++)
    {
      digestings[i] = (Digesting){ writer, cancellable, last, wk_trace_writer_map (writer, error) };
      done = digestings[i].trace != NULL;
      if (!done)
        break;
      last = &digestings[i];
      wk_side_job_start (&last->job, digest_lanes, last);
      done = writers[i](&steps, error);
    }
  if (last != NULL)
    wk_side_job_wait (&last->job);
  lend_digests (writer, FALSE);
  wk_roles_clear (&steps.roles);
  return done && !g_cancellable_set_error_if_cancelled (cancellable, error);
}

#include "wk-digests.h"

#include "wk-bulk.h"
#include "wk-runs.h"
#include "wk-three-way.h"

/* A smaller lane is quick to walk anyway. */
#define LEAST_ROWS 512
/* A digest has at most one run for this many rows, and at most so many in all. */
#define ROWS_PER_RUN 8
#define MOST_RUNS (256 * 1024)
/* No coarser digest follows one that is this short. */
#define FEW_RUNS 128

#define SAMPLES 16
#define SAMPLE_ROWS 16
#define BATCH 128

static int
compare_times (const void *a, const void *b)
{
  return WK_THREE_WAY (*(const WkTime *) a, *(const WkTime *) b);
}

/* About the least width that may be worth a digest: a power of two. */
static WkTime
first_width (const WkTrace *trace, const WkLane *lane)
{
  const guint32 step = (lane->end - lane->first) / SAMPLES;
  WkTime spans[SAMPLES];

  for (guint i = 0; i < SAMPLES; i++)
    {
      const WkRow row = lane->first + i * step;

      spans[i] = wk_row_start (trace, row + SAMPLE_ROWS) - wk_row_start (trace, row);
    }
  qsort (spans, SAMPLES, sizeof *spans, compare_times);
  return (WkTime) 1 << MIN (g_bit_storage (spans[SAMPLES / 2]), 61);
}

typedef struct
{
  WkRowKind kind;
  WkTime width;
  WkRun *runs;
  guint count;
} Digest;

/* @run may be one of the digest's own, at or after its count. */
static inline void
add_run (Digest *digest, const WkRun *run)
{
  WkRun *last = &digest->runs[digest->count - (digest->count > 0)];

  if (digest->count > 0 && run->node.end - last->node.start <= digest->width)
    {
      wk_node_merge (digest->kind, &last->node, &run->node);
      last->count += run->count;
    }
  else
    digest->runs[digest->count++] = *run;
}

/* Doubles the width. */
static void
coarsen (Digest *digest)
{
  const guint count = digest->count;

  digest->width *= 2;
  digest->count = 0;
  for (guint i = 0; i < count; i++)
    add_run (digest, &digest->runs[i]);
}

/* Widens the digest as it goes, so that it stays within @most runs. */
static void
fill (Digest *digest, const WkTrace *trace, const WkLane *lane, guint most)
{
  WkRun batch[BATCH];
  WkRunWalk walk;
  guint count;

  wk_run_walk_init (&walk, trace, lane, (WkRange){ G_MININT64, G_MAXINT64 }, digest->width);
  while ((count = wk_run_walk_next (&walk, batch, BATCH)) > 0)
    {
      for (guint i = 0; i < count; i++)
        add_run (digest, &batch[i]);
      while (digest->count > most && digest->width <= WK_TIME_MAX)
        coarsen (digest);
      walk.width = digest->width;
    }
}

void
wk_write_digests (WkTraceWriter *writer,
                  const WkTrace *trace,
                  guint32 first_lane,
                  GCancellable *cancellable)
{
  WkFileWriter *runs = wk_trace_writer_table (writer, WK_TABLE_DIGEST_RUNS);
  wk_autobulk WkRun *room = NULL;

  for (const WkLane *lane = trace->lanes + first_lane; lane < trace->lanes + trace->n_lanes; lane++)
    {
      Digest digest = { wk_track_info (trace->tracks[lane->track].type)->rows };
      const guint most = MIN ((lane->end - lane->first) / ROWS_PER_RUN, MOST_RUNS);
      guint kept = G_MAXUINT;

      if (lane->end - lane->first < LEAST_ROWS || digest.kind == WK_ROW_WAKE ||
          g_cancellable_is_cancelled (cancellable))
        continue;
      digest.runs = room = wk_bulk_reserve (room, (most + BATCH) * sizeof *room);
      digest.width = first_width (trace, lane);
      fill (&digest, trace, lane, most);
      for (; kept > FEW_RUNS && digest.width <= WK_TIME_MAX; coarsen (&digest))
        {
          /* A finer digest serves for any greater width, so one that is hardly shorter is spared.
           */
          if (digest.count > kept - kept / 4)
            continue;
          kept = digest.count;
          WK_FILE_WRITER_PUT (wk_trace_writer_table (writer, WK_TABLE_DIGESTS), WkDigest,
                              (WkDigest){ lane->first, kept, digest.width,
                                          wk_file_writer_size (runs) / sizeof (WkRun) });
          wk_file_writer_append (runs, digest.runs, kept * sizeof (WkRun));
        }
    }
}

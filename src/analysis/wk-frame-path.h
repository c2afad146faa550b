/* A frame's way from the finger to the display, as rows of the trace:
 *
 *   input ─► VSYNC-app ─► UI thread ─► RenderThread ─► queueBuffer ─► GPU
 *                                   the buffer queue ─► VSYNC-sf ─► SurfaceFlinger ─► HWC
 *
 * The work grows with the number of tracks, not with the length of the trace. */

#pragma once

#include "wk-trace.h"

typedef enum
{
  WK_STAGE_INPUT,
  WK_STAGE_APP_VSYNC,
  WK_STAGE_UI,
  WK_STAGE_RENDER,
  WK_STAGE_QUEUE_BUFFER,
  WK_STAGE_GPU,
  WK_STAGE_BUFFER_QUEUE,
  WK_STAGE_SF_VSYNC,
  WK_STAGE_COMPOSITOR,
  WK_STAGE_HWC,
  WK_N_STAGES
} WkStageKind;

typedef struct
{
  WkRow row;     /* a slice or a counter's sample; WK_NONE where the trace lacks the stage */
  WkRange range; /* a vsync's has no length; the buffer queue's lasts until the buffer is taken */
} WkStage;

static inline WkTime
wk_stage_length (const WkStage *stage)
{
  return stage->range.end - stage->range.start;
}

typedef enum
{
  WK_VISIBILITY_UNKNOWN, /* also of every frame that is not late */
  WK_VISIBILITY_HIDDEN,  /* the display missed no beat */
  WK_VISIBILITY_VISIBLE,
} WkVisibility;

typedef struct
{
  WkStage stages[WK_N_STAGES];
  WkStageKind late; /* WK_N_STAGES if the frame is on time, or the trace cannot tell */
  WkVisibility visibility;
} WkFramePath;

/* @row is a frame's. */
void wk_frame_path_find (const WkTrace *trace, WkRow row, WkFramePath *path);

/* The same as the path's .visibility, for less work. */
WkVisibility wk_frame_visibility (const WkTrace *trace, const WkFrame *frame);

/* By how much a frame overran its budget, which the timeline counts from the vsync. */
static inline WkTime
wk_frame_excess (const WkFrame *frame)
{
  const WkTime late_start =
      frame->actual != WK_NONE && frame->display == WK_NONE ? MAX (frame->start_delay, 0) : 0;

  return frame->end - frame->start + late_start - frame->budget;
}

/* Translated: "UI thread". */
const char *wk_stage_title (WkStageKind kind);

/* Gathers the frames of one stack after another, and turns each stack into a callsite. */

#pragma once

#include "wk-import.h"
#include "wk-span.h"

typedef struct
{
  WkStringId name;
  WkStringId module;
} WkStackFrame;

/* How a format writes a frame. Equal texts must give equal frames. */
typedef WkStackFrame (*WkFrameParser) (WkStringPool *strings, WkSpan text);

typedef struct WkFrames WkFrames;

/* Borrows @import, whose builder is set. */
WkFrames *wk_frames_new (WkImport *import);
void wk_frames_free (WkFrames *frames);

/* Calls @parse, which is always the same, only for a text that it does not remember. */
WkStackFrame wk_frames_parse (WkFrames *frames, WkFrameParser parse, WkSpan text);

/* Adds to the present stack. */
void wk_frames_add (WkFrames *frames, WkStackFrame frame);

/* Returns that stack, to be changed in place. */
WkStackFrame *wk_frames_peek (WkFrames *frames, guint *count);
void wk_frames_drop (WkFrames *frames);

/* Returns the stack's innermost callsite, or WK_NONE if it is empty, and begins the next stack. */
WkCallsiteId wk_frames_finish (WkFrames *frames, gboolean is_innermost_first);

/* Reports a stack that is too deep, a cancelled load and what wk_builder_check () does. */
gboolean wk_frames_check (const WkFrames *frames, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkFrames, wk_frames_free)

/* Names a frame by the rules of wk-symbols.h. */
WkStackFrame wk_stack_frame (WkStringPool *strings, WkSpan symbol, WkSpan module);

/* Returns a record of a sample of nobody. */
static inline WkRecord
wk_sample_record (WkStringId event, guint32 profile, WkCallsiteId callsite, gint64 weight)
{
  return (WkRecord){
    .tid = WK_NO_ID,
    .pid = WK_NO_ID,
    .event = event,
    .cpu = WK_NO_CPU,
    .kind = WK_RECORD_SAMPLE,
    .flags = WK_RECORD_USER,
    .sample = { callsite, profile, weight, 1 },
  };
}

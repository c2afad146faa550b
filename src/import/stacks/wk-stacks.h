/* Profiles: files of call stacks, sampled or already added up. See docs/profiles.md. */

#pragma once

#include "wk-event-decoder.h"
#include "wk-import.h"

gboolean wk_perf_sniff (const guint8 *head, gsize length);
gboolean wk_perf_read (WkImport *import, GError **error);

gboolean wk_simpleperf_sniff (const guint8 *head, gsize length);
gboolean wk_simpleperf_read (WkImport *import, GError **error);

/* The second also takes a file in which no stack has more than one frame. */
gboolean wk_folded_sniff (const guint8 *head, gsize length);
gboolean wk_folded_sniff_flat (const guint8 *head, gsize length);
gboolean wk_folded_read (WkImport *import, GError **error);

gboolean wk_dtrace_sniff (const guint8 *head, gsize length);
gboolean wk_dtrace_read (WkImport *import, GError **error);

/* Reads a sample's own lines again. */
extern const WkEventDecoder wk_perf_decoder;

/* Tells an event from its samples alone, so the other formats keep no copy of their source. */
extern const WkEventDecoder wk_sample_decoder;

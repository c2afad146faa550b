/* Turns records, in time order, into a trace's tracks, threads and raw events.
 * One thread uses a builder at a time. */

#pragma once

#include "wk-record.h"
#include "wk-trace-writer.h"

typedef struct WkBuilder WkBuilder;

typedef enum
{
  /* Records are built as they come. If one is out of order, the builder ignores the rest, and the
   * importer must start again with a sorting builder. */
  WK_BUILDER_STREAMING,
  WK_BUILDER_SORTING,
} WkBuilderMode;

/* Borrows @writer and @strings. Drops the raw events that an earlier builder wrote. */
WkBuilder *
wk_builder_new (WkTraceWriter *writer, WkStringPool *strings, WkBuilderMode mode, GError **error);
void wk_builder_free (WkBuilder *builder);

void wk_builder_add (WkBuilder *builder, const WkRecord *records, gsize count);

/* For a sorting builder, and an importer that can put most of its records in order by itself. It
 * adds the others first, begins the merge, and then merges those in time order. */
gboolean wk_builder_begin_merge (WkBuilder *builder, GError **error);
void wk_builder_merge (WkBuilder *builder, const WkRecord *const *records, gsize count);

/* Whether a record came before an earlier one's time. */
gboolean wk_builder_saw_disorder (const WkBuilder *builder);

/* Reports a full disk or a passed limit. Call it after every few thousand records. */
gboolean wk_builder_check (const WkBuilder *builder, GError **error);

/* The importer sets what it knows of the file here; the builder sets bounds and counts. */
WkSummary *wk_builder_summary (WkBuilder *builder);

/* Counts a fault of the file. The first one's @line (or 0) and @text (or NULL) are kept. */
void wk_builder_count (
    WkBuilder *builder, WkFault fault, guint64 count, guint64 line, const char *text, gsize length);

/* The same with a @cause, which is never the file's text: see wk-message.h. It may be NULL. */
void wk_builder_count_cause (WkBuilder *builder, WkFault fault, guint64 count, const char *cause);

/* The same with a place, in a file with no lines. @offset counts from 0. */
void wk_builder_count_at (
    WkBuilder *builder, WkFault fault, guint64 count, guint64 offset, const char *cause);

/* Rows of a process listing, which has no time. They name what the events leave unnamed. */
void wk_builder_list_process (WkBuilder *builder, gint32 pid, gint32 parent, WkStringId name);
void wk_builder_list_thread (WkBuilder *builder, gint32 tid, gint32 pid, WkStringId name);

/* Says that the listing has threads' whole names. They then replace the events' comms, except where
 * a thread was born or renamed during the trace. */
void wk_builder_trust_listing (WkBuilder *builder);

/* ---- What a program's own trace events declare, before the records that use it ---- */

/* Ids may be any 64 bits or a wk_text_id (), and a thread is the pair. Both return what stands for
 * the id in records: the id itself where it can be the kernel's, so that kernel events join it,
 * else a number below WK_NO_ID. A repeated call costs a few lookups and gives the same. */
gint32 wk_builder_declare_process (WkBuilder *builder, gint64 pid);
gint32 wk_builder_declare_thread (WkBuilder *builder, gint64 pid, gint64 tid);

/* Takes what wk_builder_declare_thread () returns. */
WkUtid wk_builder_find_thread (WkBuilder *builder, gint32 tid);

/* These take what the two declarations return, at any time. The last name wins over every other. */
void wk_builder_name_process (WkBuilder *builder, gint32 pid, WkStringId name);
void wk_builder_name_thread (WkBuilder *builder, gint32 tid, WkStringId name);
void wk_builder_label_process (WkBuilder *builder, gint32 pid, WkStringId labels);
void wk_builder_rank_process (WkBuilder *builder, gint32 pid, gint32 sort_index);
void wk_builder_rank_thread (WkBuilder *builder, gint32 tid, gint32 sort_index);

/* A name for want of a better: for a process that ends up with none, with the one that it had
 * before it became an app, or with the last 15 bytes of this one. 0 suggests nothing. */
void wk_builder_suggest_process_name (WkBuilder *builder, gint32 pid, WkStringId name);

/* A group belongs to the process of its tracks, so none is shared between processes. */
WkGroupId wk_builder_declare_group (WkBuilder *builder, WkStringId name, WkGroupId parent);

typedef struct
{
  WkTrackType type; /* of process or global scope */
  gint32 pid;
  WkStringId name;
  WkStringId unit;
  WkGroupId group;
  /* For a cumulative global counter, which then also gets a track of its change a second. */
  WkStringId rate_unit;
  WkGroupId rate_group;
  double rate_scale; /* what that change is multiplied by */
} WkTrackSpec;

/* Returns a WkRecord.track. Each call makes a new track, which appears only if it gets a row. */
guint32 wk_builder_declare_track (WkBuilder *builder, const WkTrackSpec *spec);

/* The trace's properties. A later value replaces a fact's, and a source's packets add up. */
void wk_builder_set_fact (WkBuilder *builder, const char *name, WkStringId value);
void wk_builder_add_source (WkBuilder *builder, const char *name, guint64 packets);
gboolean wk_builder_has_source (const WkBuilder *builder, const char *name);

/* ---- Stacks, declared before the samples that use them ---- */

/* Returns a WkRecord.sample.profile. The same kind and name give the same. */
guint32 wk_builder_declare_profile (WkBuilder *builder,
                                    WkProfileKind kind,
                                    WkStringId name,
                                    guint decimals);

/* The same arguments give the same id. @parent is WK_NONE for an outermost frame. */
WkCallsiteId wk_builder_declare_callsite (WkBuilder *builder,
                                          WkCallsiteId parent,
                                          WkStringId name,
                                          WkStringId module);

/* ---- The end ---- */

typedef void (*WkProgressFunc) (double fraction, gpointer user_data);

/* Closes what is open and writes every table but the strings and the blocks. Fails with
 * WK_ERROR_EMPTY if there was no event. */
gboolean wk_builder_finish (WkBuilder *builder,
                            WkProgressFunc progress,
                            gpointer user_data,
                            GCancellable *cancellable,
                            GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkBuilder, wk_builder_free)

/* The kernel's events, which are most of a large trace. Each CPU's come in bundles that are in
 * order themselves, so they need no external sort. While the file is read, a bundle is only noted,
 * with its first time. Afterwards the bundles are read again in the order of those times, and
 * decoded on all cores; an event is built once no bundle that is still to come can start before it.
 */

#pragma once

#include "wk-ftrace-event.h"
#include "wk-packet-reader.h"
#include "wk-sorter.h"

/* What the decoder needs is kept among the interned entries, in sequence 0 and this table, which no
 * field has. An event's descriptor is under its number, and the WkStateLayout under 0. */
#define WK_INTERNED_FTRACE 0

/* A bundle, or some of a large one's fields. */
typedef struct
{
  gint64 first; /* the sort key: its least time, on its own clock */
  guint64 place;
  guint64 offset; /* in the source, or in the spool */
  guint64 size;
  guint64 packet_offset;
  WkClockKey clock;
  guint32 generation; /* of its sequence, for the symbols */
  guint16 cpu;
  guint8 is_spooled;
  guint8 follows_loss;
} WkBundle;

typedef struct
{
  gboolean has_events;
  gboolean has_lost; /* since its last event */
  guint32 n_losses;  /* of its sequence, at its last bundle */
  guint64 last;      /* event's time */
} WkFtraceCpu;

/* The state of the data source. */
typedef struct
{
  WkSorter *bundles;
  WkFileWriter spool; /* those that cannot be read again from the source */
  GError *error;
  WkClockKey clock; /* of every bundle; 0 before the first */
  gboolean has_many_clocks;
  GHashTable *described; /* WkFtraceTypes, by number */
  gboolean was_overwritten;
  guint64 n_lost[2]; /* as the kernel counted at the start, and at the end */
  WkFtraceCpu cpus[WK_MOST_CPUS];
} WkFtrace;

extern const WkDataSource wk_source_ftrace;

/* Finding a bundle's first time means a visit to each of its events, and needs no state, so any
 * core does it ahead for all the bundles in @chunk. Give the result to the reader with them.
 * It fills *@surveys, which is at first NULL. */
void wk_ftrace_survey (const WkChunk *chunk, GArray **surveys);

/* Builds the events, after every other source has finished. @progress is where the bar stands. */
gboolean wk_ftrace_build (WkPacketReader *reader, double progress, GError **error);

/* What a kernel event's fields mean. */

#pragma once

#include "wk-ftrace-event.h"
#include "wk-packet-reader.h"

/* One worker's. */
typedef struct
{
  GHashTable *described;
  const WkIdMap *symbols;
  WkArchitecture architecture;
  WkFtracePrinter printer; /* its layout is unknown if the states are to be guessed later */
  WkStringCache strings;

  guint32 generation; /* of the bundle */
  struct
  {
    const WkFtraceType *type;
    WkStringId name; /* 0 until the first event */
    gboolean has_meaning;
    gboolean repeats;
  } kinds[WK_FTRACE_NUMBERS];
  WkStringId rss_names[8];
  WkStringId syscall_names[512];
  guint32 states[2048 + 1]; /* by the kernel's bits, up to the highest that it reports alone */
} WkFtraceReader;

/* @reader is all zeroes. */
void wk_ftrace_reader_init (WkFtraceReader *reader,
                            const WkPacketReader *packets,
                            GHashTable *described,
                            WkStateLayout layout);
void wk_ftrace_reader_clear (WkFtraceReader *reader);

guint32 wk_ftrace_work_out_state (WkStateLayout layout, guint64 bits);

/* Sets the record's event, its kind and what that needs. Returns WK_N_FAULTS, or why it stays a raw
 * event. */
WkFault wk_ftrace_interpret (WkFtraceReader *reader, const WkFtraceHead *head, WkRecord *record);

/* Whether an event that was interpreted is likely to come again, and will then mean the same. */
static inline gboolean
wk_ftrace_repeats (const WkFtraceReader *reader, const WkFtraceHead *head)
{
  return head->number < WK_FTRACE_NUMBERS && reader->kinds[head->number].repeats &&
         !head->has_late_stamp;
}

static inline guint32
wk_ftrace_state (const WkFtraceReader *reader, guint64 bits)
{
  return G_LIKELY (bits < G_N_ELEMENTS (reader->states))
             ? reader->states[bits]
             : wk_ftrace_work_out_state (reader->printer.layout, bits);
}

/* The idle tasks' names differ by CPU and name nothing. */
static inline WkStringId
wk_ftrace_comm (WkFtraceReader *reader, guint64 tid, WireBytes comm)
{
  return tid != 0 ? wk_intern (&reader->strings, wk_span_of_bytes (comm)) : 0;
}

static inline gint32
wk_ftrace_target_cpu (guint64 cpu)
{
  return cpu < WK_MOST_CPUS ? (gint32) cpu : -1;
}

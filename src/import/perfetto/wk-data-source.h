/* What a data source's file is written against. Each has one WkDataSource, and a row in
 * wk-data-sources.c.
 *
 * Packets reach their handlers one at a time, in file order, which is not time order: the builder
 * sorts the records. By then the packet's state is applied: cleared, then its defaults, then its
 * interned data. Packets that lack their state or their clock are counted and never get here. */

#pragma once

#include "wk-builder.h"
#include "wk-clocks.h"
#include "wk-schema.h"
#include "wk-string-cache.h"

typedef struct WkPacketReader WkPacketReader;
typedef struct WkSequence WkSequence;

/* It and all bytes that it leads to last until the handler returns. */
typedef struct
{
  WkBuilder *builder; /* for declarations, facts and names; records go through wk_packet_add () */
  WkStringCache *strings;

  WireBytes payload;  /* the field that the handler is for */
  WireBytes whole;    /* the TracePacket */
  WireBytes defaults; /* the sequence's TracePacketDefaults, or empty */
  WkTime time;        /* on the trace's clock; -1 if the packet has no timestamp */
  guint32 clock;      /* the one that its timestamp was on */
  guint32 sequence_id;
  guint32 generation; /* grows whenever the sequence's state is cleared */

  gpointer state;           /* the source's own for the trace, from new_state () */
  gpointer *sequence_state; /* the source's own for this sequence; at first it points to NULL */

  /* The core's. */
  WkPacketReader *reader;
  WkSequence *sequence;
  guint64 place;        /* of .whole */
  guint64 offset;       /* in the file */
  guint64 whole_offset; /* of .whole, if the file holds it as it is; else 0 */
} WkPacket;

typedef struct
{
  guint32 number; /* a field of TracePacket */
  /* Returns FALSE if the payload is damaged, which is then counted. */
  gboolean (*read) (WkPacket *packet);
  const WkSchema *schema; /* of the payload; may be NULL */
  gboolean is_uncounted;  /* other sources write it too, so it does not show that this one ran */
  gboolean checks_itself; /* else .read gets only payloads that pass wire_is_message () */
} WkPacketKind;

#define WK_MOST_PACKET_KINDS 6

/* Every function but a kind's .read may be NULL. */
typedef struct
{
  const char *name; /* as a trace's config has it; NULL for the tracing service's own packets */
  WkPacketKind kinds[WK_MOST_PACKET_KINDS];

  /* Called before the source's first packet. */
  gpointer (*new_state) (void);
  /* After the last packet of the file, if the source had any. Of @packet, only .builder, .strings
   * and .state are set. It may add records that were made earlier. */
  void (*finish) (WkPacket *packet);
  GDestroyNotify free_state;
  /* Called at the end only: a sequence's slot outlives a clearing. See WkPacket.generation. */
  GDestroyNotify free_sequence_state;
} WkDataSource;

/* ---- Strings and interned data ---- */

static inline WkStringId
wk_packet_string (const WkPacket *packet, WireBytes text)
{
  return wire_is_empty (text)
             ? 0
             : wk_string_cache_add (packet->strings, (const char *) text.at, wire_size (text));
}

static inline WkStringId
wk_packet_literal (const WkPacket *packet, const char *text)
{
  return wk_string_cache_add (packet->strings, text, strlen (text));
}

/* Returns the whole entry with @iid in field @table of the sequence's InternedData, or empty. */
WireBytes wk_packet_interned (const WkPacket *packet, guint32 table, guint64 iid);

/* Returns field 2 of that entry, which is the text of most kinds, or 0. It is fast. */
WkStringId wk_packet_interned_name (const WkPacket *packet, guint32 table, guint64 iid);

/* ---- Time ---- */

/* Converts a time that the payload gives on @clock, such as a WkClockId. Where that cannot be done,
 * it counts the fault and returns FALSE. */
gboolean wk_packet_convert (const WkPacket *packet, guint32 clock, guint64 value, WkTime *time);

/* ---- Records ---- */

/* Makes a WK_RECORD_RAW of WK_RECORD_USER at the packet's time, with no CPU and no task.
 * @event names its type in the Events pane, which shows the fields of @message: the payload, or a
 * message at any depth inside it. */
void wk_packet_init_record (const WkPacket *packet,
                            WkStringId event,
                            WireBytes message,
                            WkRecord *record);

static inline WkRecord
wk_packet_record (const WkPacket *packet, WkStringId event, WireBytes message)
{
  WkRecord record;

  wk_packet_init_record (packet, event, message, &record);
  return record;
}

/* A record with a negative time, as from a packet that has none, is counted and left out. */
void wk_packet_add (const WkPacket *packet, const WkRecord *record);

/* Counts a fault at this packet's offset. @cause may be NULL. */
void wk_packet_count (const WkPacket *packet, WkFault fault, guint64 count, const char *cause);

/* ---- The table ---- */

/* Ends with NULL. */
extern const WkDataSource *const wk_data_sources[];

/* Returns what reads TracePacket's field @number, and its source's row in @row; or NULL. */
const WkPacketKind *wk_packet_kind_for (guint32 number, guint *row);

/* Applies packets in file order: keeps each sequence's state and the clocks, and hands each payload
 * to its data source. For the core and the sources that it is made of. */

#pragma once

#include "wk-callstacks.h"
#include "wk-data-source.h"
#include "wk-framer.h"
#include "wk-import.h"
#include "wk-interned.h"
#include "wk-sequence.h"
#include "wk-syscalls.h"

/* The fields of TracePacket whose kinds are looked up by their number. */
#define WK_LISTED_KINDS 256

typedef struct
{
  gpointer state;
  gboolean has_begun;
  guint64 n_packets;
} WkSourceRun;

struct WkPacketReader
{
  WkImport *import;
  WkClocks *clocks;
  WkInternedWriter *interned;
  WkStringCache strings;

  GPtrArray *sequences;
  WkIdMap sequences_by_id;
  guint32 n_generations;
  gint64 machine;       /* the one that is shown; -1 until the first packet */
  WkFileWriter waiting; /* packets whose clock had no snapshot yet */

  guint32 page_size; /* or 0 */
  WkIdMap uids;      /* Android's user ids, by pid */
  GError *error;     /* the first that a source met */

  WkCallstacks *callstacks; /* or NULL */

  guint n_sources;
  WkSourceRun *runs; /* by row */
  struct
  {
    const WkPacketKind *kind;
    guint row;
    guint64 n_unread;
  } kinds[WK_LISTED_KINDS];

  /* What other packets tell of the kernel's events. */
  WkIdMap kernel_symbols; /* names, by wk_symbol_key () */
  guint32 kernel_version; /* as WK_KERNEL_VERSION (), or 0 */
  WkArchitecture architecture;
  guint64 ftrace_size;         /* bytes */
  gboolean ftrace_overwritten; /* the ring buffer that it wrote to wrapped */

  const GArray *surveys; /* of the chunk being read, from wk_ftrace_survey (); or NULL */
  guint n_surveys_passed;
};

#define WK_KERNEL_VERSION(major, minor) ((major) << 16 | (minor))

static inline guint64
wk_symbol_key (guint32 generation, guint64 iid)
{
  return iid <= G_MAXUINT32 ? (guint64) generation << 32 | iid : 0;
}

WkPacketReader *wk_packet_reader_new (WkImport *import, GError **error);
void wk_packet_reader_free (WkPacketReader *reader);

/* @place is that of the chunk's first byte. Fails at the first packet that passes a limit. */
gboolean wk_packet_reader_add (WkPacketReader *reader,
                               const WkChunk *chunk,
                               const GArray *surveys,
                               guint64 place,
                               GError **error);

/* Reads the packets that have waited, and finishes every source. */
gboolean wk_packet_reader_finish (WkPacketReader *reader, GError **error);

/* Returns @source's state, or NULL if it had no packet. */
gpointer wk_packet_reader_state (const WkPacketReader *reader, const WkDataSource *source);

/* The same for its state on @packet's sequence. */
gpointer wk_packet_sequence_state (const WkPacket *packet, const WkDataSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkPacketReader, wk_packet_reader_free)

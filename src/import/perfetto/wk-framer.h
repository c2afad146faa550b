/* Cuts a source into chunks of whole packets. It expands compressed packets, and after damage
 * finds the next good one. Memory stays bounded: a packet larger than a block is kept in a file. */

#pragma once

#include "wk-blocks.h"
#include "wk-envelope.h"
#include "wk-source.h"

typedef enum
{
  WK_CHUNK_PACKETS,
  WK_CHUNK_DAMAGE, /* no bytes: something was skipped at the offset */
  WK_CHUNK_CUT,    /* no bytes: the file ends inside the packet at the offset */
} WkChunkKind;

/* All zeroes is ready for use. */
typedef struct
{
  WkChunkKind kind;
  /* Fields of the message Trace, each a well-formed message. They are less than WK_BLOCK_SIZE,
   * unless they are one packet. */
  WireBytes bytes;
  WkEnvelope *packets; /* owned; one for each */
  gsize n_packets;
  guint64 offset;       /* in the source */
  gboolean is_expanded; /* the offset is that of the compressed packet */

  guint8 *buffer;
  WkMapping large;
} WkChunk;

void wk_chunk_clear (WkChunk *chunk);

/* Whether @head is the start of a Perfetto trace. */
gboolean wk_framer_sniff (const guint8 *head, gsize length);

typedef struct WkFramer WkFramer;

/* @folder is as for wk_file_open_unlinked (). */
WkFramer *wk_framer_new (WkSource *source, const char *folder, GCancellable *cancellable);
void wk_framer_free (WkFramer *framer);

/* Replaces what @chunk held. Returns FALSE at the end, and on an error. */
gboolean wk_framer_next (WkFramer *framer, WkChunk *chunk, GError **error);

/* How many bytes it has read from the source. */
guint64 wk_framer_size (const WkFramer *framer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkFramer, wk_framer_free)

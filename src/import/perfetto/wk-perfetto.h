/* Perfetto's protobuf traces. */

#pragma once

#include "wk-event-decoder.h"
#include "wk-import.h"

gboolean wk_perfetto_sniff (const guint8 *head, gsize length);
gboolean wk_perfetto_read (WkImport *import, GError **error);

extern const WkEventDecoder wk_packet_decoder;
extern const WkEventDecoder wk_ftrace_decoder;

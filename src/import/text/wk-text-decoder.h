/* Gets an event back from its line of kernel text. */

#pragma once

#include "wk-event-decoder.h"

extern const WkEventDecoder wk_text_decoder;

/* What that decoder does with the line that @bytes start with, for formats that quote lines. */
gboolean
wk_text_decode_line (WkSpan bytes, gboolean in_page, GString *out, gsize *payload, GError **error);
gboolean
wk_text_decode_fields (WkSpan bytes, gboolean in_page, WkEventReader *reader, GError **error);

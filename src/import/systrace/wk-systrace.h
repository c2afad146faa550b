/* Files of kernel text: ftrace's, atrace's and trace-cmd's output, bare or in a Systrace page. */

#pragma once

#include "wk-import.h"

/* The second also takes a page whose start does not show that it holds a trace. */
gboolean wk_systrace_sniff_page (const guint8 *head, gsize length);
gboolean wk_systrace_sniff_html (const guint8 *head, gsize length);
gboolean wk_systrace_sniff_text (const guint8 *head, gsize length);

gboolean wk_systrace_read_page (WkImport *import, GError **error);
gboolean wk_systrace_read_text (WkImport *import, GError **error);

#pragma once

#include <glib.h>

/* What the processor fetches at a time, and what two cores should not both write. */
#define WK_CACHE_LINE ((gsize) 64)

/* Stepping from one late frame to the next, through all processes. */

#pragma once

#include "wk-navigate.h"

/* Frames are in the order of their starts, and those that start together in that of their rows. */
typedef struct
{
  WkTime start;
  WkRow row;
} WkFramePlace;

/* Returns the row of the nearest late frame beyond @from, or WK_NONE. */
WkRow wk_find_late_frame (const WkTrace *trace, WkFramePlace from, WkDirection direction);

/* A page's commands for finding things. */

#pragma once

#include "wk-page.h"

/* After its panes. */
void wk_page_init_find (WkPage *self);

/* @option is a WkSearchOption. */
void wk_page_toggle_search_option (WkPage *self, int option);
void wk_page_show_results (WkPage *self, int unused);
void wk_page_filter_tracks (WkPage *self, int unused);

/* Of the name that is picked in Statistics while that shows, else of the selected row. */
void wk_page_show_histogram (WkPage *self, int unused);
void wk_page_show_histogram_of (WkPage *self, const char *name);

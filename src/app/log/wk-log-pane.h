/* Lists the lines of the trace's log. */

#pragma once

#include "wk-list-pane.h"

GtkWidget *wk_log_pane_new (WkSession *session);

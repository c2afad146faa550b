/* Each start is a process of its own, so that standard input and pipes can be opened and one
 * trace's memory is not another's. The oldest holds the application's name on the session bus. */

#pragma once

#include <adwaita.h>

#define WK_TYPE_APPLICATION (wk_application_get_type ())
G_DECLARE_FINAL_TYPE (WkApplication, wk_application, WK, APPLICATION, AdwApplication)

/* When activated, opens a window with a tab for each of @files, which are paths, URIs or "-", on
 * the span from @from to @to, with a Matrix log named by @mapping. All four may be NULL. */
WkApplication *wk_application_new (const char *const *files,
                                   const char *from,
                                   const char *to,
                                   const char *mapping);

/* Drives the real window, in this process, on an X server and a session bus of its own.
 *
 * Input goes through the server by xdotool, as a user's would. Results are read from the session,
 * the timeline's scene and the widgets. Nothing sleeps: wait for a condition with wk_gui_wait ().
 * Any warning or critical message, GTK's included, ends the program.
 *
 * To add tests, write test-NAME.c like the others and add NAME to meson.build. While working on
 * one, set WK_GUI_ONLY to a pattern such as "*palette*", and WK_GUI_PATIENCE to a few seconds. */

#pragma once

#include "wk-hit.h"
#include "wk-palette.h"
#include "wk-test.h"
#include "wk-window.h"

/* The test's window, which starts empty, with its parts. */
typedef struct
{
  WkWindow *window;
  WkPage *page;
  WkSession *session;
  WkTimeline *timeline;
} WkGui;

extern WkGui gui;

/* Makes the parts those of the window's current tab. wk_gui_open () does so itself. */
void wk_gui_follow_tab (void);

#define wk_gui_test(function)                                                                      \
  cmocka_unit_test_setup_teardown (function, wk_gui_set_up, wk_gui_tear_down)
#define wk_gui_run_tests(tests)                                                                    \
  (cmocka_set_test_filter (g_getenv ("WK_GUI_ONLY")),                                              \
   cmocka_run_group_tests (tests, wk_gui_start, NULL))

int wk_gui_start (void **state);

/* The same, on a screen of this many logical pixels. */
void wk_gui_start_on (int width, int height, int scale);

int wk_gui_set_up (void **state);
int wk_gui_tear_down (void **state);

/* ---- Waiting ---- */

/* Runs the main loop until @condition holds. If it never does, the test fails, and a picture of the
 * window is left in the current folder as gui-failure.png. */
#define wk_gui_wait(condition)                                                                     \
  do                                                                                               \
    {                                                                                              \
      const gint64 wait_began = g_get_monotonic_time ();                                           \
                                                                                                   \
      while (!(condition))                                                                         \
        wk_gui_iterate (wait_began, #condition, __FILE__, __LINE__);                               \
    }                                                                                              \
  while (0)

void wk_gui_iterate (gint64 began, const char *condition, const char *file, int line);

/* Waits until the timeline has come to rest and shows the session's state. */
void wk_gui_settle (void);

/* ---- Opening ---- */

/* Both wait until the whole trace is on the screen. */
void wk_gui_open (const char *path);
void wk_gui_open_text (const char *text);

/* The same for wk_gui_small_trace (), in a file called @name. Returns the tab's path. */
const char *wk_gui_open_as (const char *name);

/* Returns the path of a trace that tests/tracegen wrote with @arguments. */
char *wk_gui_simulate (const char *arguments);

/* Returns a few dozen lines of ftrace; wk-gui-trace.c says what happens in them. */
const char *wk_gui_small_trace (void);

/* Returns the time of that trace's line at 100.000000 + @milliseconds. */
WkTime wk_gui_ms (double milliseconds);

/* ---- Input. Each returns when the window has had the events. ---- */

/* On the screen, in pixels. */
typedef struct
{
  int x;
  int y;
} WkPoint;

/* Runs xdotool with these arguments, such as "keydown w". */
void wk_gui_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* @keys is as for `xdotool key`: "ctrl+g", "w w f". */
void wk_gui_press (const char *keys);
void wk_gui_type (const char *text);
void wk_gui_point_at (WkPoint point);
void wk_gui_click (WkPoint point);
void wk_gui_drag (int button, WkPoint from, WkPoint to);

/* Gives the keys to the window that @widget is in. */
void wk_gui_focus (gpointer widget);

/* Activates the window's @action, such as "zoom-in" or "find('draw')". */
void wk_gui_activate (const char *action);

/* ---- Finding things ---- */

/* The middle of @widget, once it has a size. */
WkPoint wk_gui_widget_point (GtkWidget *widget);

/* @x and @y are in the timeline. */
WkPoint wk_gui_timeline_point (double x, double y);

/* These fail the test unless the thing is on the screen. */
WkPoint wk_gui_row_point (WkRow row);
WkPoint wk_gui_track_point (WkTrackId track, WkTime time);

/* The first slice called @name. */
WkRow wk_gui_find_slice (const char *name);

/* These look at what is mapped in any window or popover, and return NULL if there is none. A label
 * is found by any part of its text, and a button by its label. */
GtkWidget *wk_gui_find_widget (GType type);
GtkWidget *wk_gui_find_label (const char *text);

/* What the window shows at @point. */
WkColor wk_gui_color_at (WkPoint point);

/* Whether the state of the action "status" is @status. */
gboolean wk_gui_status_is (const char *status);

/* What the timeline shows once it has settled. */
const WkScene *wk_gui_scene (void);

WkLayout *wk_gui_layout (void);
WkTrace *wk_gui_trace (void);
WkRange wk_gui_view (void);
const WkSelection *wk_gui_selection (void);

/* Where the mark starts, or -1 if there is none. */
WkTime wk_gui_mark (void);

/* The selected row, or WK_NONE. */
WkRow wk_gui_selected_row (void);

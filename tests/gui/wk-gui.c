#include "wk-gui.h"

#include <glib-unix.h>
#include <locale.h>
#include <sys/prctl.h>

#include "wk-application.h"
#include "wk-disk-queue.h"
#include "wk-settings.h"
#include "wk-user-file.h"

/* Only a failing test waits this long, so it can be generous to a loaded machine. */
#define PATIENCE_SECONDS 60
#define POLL_MS 10
#define SCREEN_WIDTH 1400
#define SCREEN_HEIGHT 900

WkGui gui;

static GtkApplication *application;

/* ---- The server, the bus and the window ---- */

static void
die_with_parent (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

/* The server picks a free display, and prints its number when it is ready. */
static void
start_x_server (int width, int height)
{
  g_autofree char *screen = g_strdup_printf ("%dx%dx24", width, height);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GSubprocess) server = NULL;
  g_autoptr (GDataInputStream) output = NULL;
  g_autofree char *number = NULL;
  g_autofree char *display = NULL;

  g_subprocess_launcher_set_child_setup (launcher, die_with_parent, NULL, NULL);
  server = g_subprocess_launcher_spawn (launcher, NULL, "Xvfb", "-displayfd", "1", "-screen", "0",
                                        screen, "-nolisten", "tcp", NULL);
  assert_non_null (server);
  output = g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  number = g_data_input_stream_read_line (output, NULL, NULL, NULL);
  assert_non_null (number);
  display = g_strconcat (":", number, NULL);
  g_setenv ("DISPLAY", display, TRUE);
}

static void
isolate_environment (void)
{
  static const char *const values[][2] = {
    { "GDK_BACKEND", "x11" },
    { "GSK_RENDERER", "cairo" },
    { "GTK_A11Y", "test" },
    { "GTK_IM_MODULE", "gtk-im-context-simple" },
    { "GSETTINGS_BACKEND", "memory" },
    { "GIO_USE_VFS", "local" },
    { "ADW_DISABLE_PORTAL", "1" },
    { "LC_ALL", "C.UTF-8" },
    { "LANGUAGE", "" },
  };
  static const char *const folders[] = { "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                         "XDG_STATE_HOME" };

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    g_setenv (values[i][0], values[i][1], TRUE);
  for (guint i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *path = wk_test_path (folders[i]);

      g_mkdir_with_parents (path, S_IRWXU);
      g_setenv (folders[i], path, TRUE);
    }
}

static gboolean
keep_polling (gpointer unused)
{
  return G_SOURCE_CONTINUE;
}

void
wk_gui_start_on (int width, int height, int scale)
{
  static GTestDBus *bus;
  g_autofree char *factor = g_strdup_printf ("%d", scale);

  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  bus = g_test_dbus_new (G_TEST_DBUS_NONE);
  g_test_dbus_up (bus);
  isolate_environment ();
  g_setenv ("GDK_SCALE", factor, TRUE);
  start_x_server (width * scale, height * scale);
  setlocale (LC_ALL, "");

  application = GTK_APPLICATION (wk_application_new (NULL, NULL, NULL, NULL));
  assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  g_timeout_add (POLL_MS, keep_polling, NULL);
}

int
wk_gui_start (void **state)
{
  wk_gui_start_on (SCREEN_WIDTH, SCREEN_HEIGHT, 1);
  return 0;
}

void
wk_gui_follow_tab (void)
{
  gui.page = wk_window_get_page (gui.window);
  gui.session = wk_page_get_session (gui.page);
  gui.timeline = wk_page_get_timeline (gui.page);
}

int
wk_gui_set_up (void **state)
{
  gui.window = wk_window_new (application);
  wk_gui_follow_tab ();
  g_object_add_weak_pointer (G_OBJECT (gui.window), (gpointer *) &gui.window);

  gtk_window_present (GTK_WINDOW (gui.window));
  wk_gui_focus (gui.window);
  return 0;
}

int
wk_gui_tear_down (void **state)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;
  g_autofree char *data = wk_user_file_path ("");
  GList *windows;

  wk_gui_xdotool ("keyup shift keyup ctrl keyup alt keyup w mouseup 1");
  while ((windows = gtk_application_get_windows (application)) != NULL)
    gtk_window_destroy (windows->data);
  wk_gui_wait (gui.window == NULL);

  /* The next test may open the same trace, and must not find this one's place in it. */
  wk_disk_queue_drain ();
  wk_test_remove (data);

  g_object_get (wk_settings_get (), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (guint i = 0; keys[i] != NULL; i++)
    g_settings_reset (wk_settings_get (), keys[i]);
  return 0;
}

/* ---- Waiting ---- */

/* Returns NULL if the window shows nothing. */
static GdkTexture *
take_picture (void)
{
  GtkWidget *window = GTK_WIDGET (gui.window);
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (window);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;

  gdk_paintable_snapshot (paintable, snapshot, gdk_paintable_get_intrinsic_width (paintable),
                          gdk_paintable_get_intrinsic_height (paintable));
  node = gtk_snapshot_free_to_node (snapshot);
  if (node == NULL)
    return NULL;
  return gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node, NULL);
}

static void
save_picture (void)
{
  g_autoptr (GdkTexture) texture = take_picture ();

  if (texture != NULL)
    gdk_texture_save_to_png (texture, "gui-failure.png");
}

void
wk_gui_iterate (gint64 began, const char *condition, const char *file, int line)
{
  const char *asked = g_getenv ("WK_GUI_PATIENCE");
  gint64 seconds = asked != NULL ? g_ascii_strtoll (asked, NULL, 10) : PATIENCE_SECONDS;

  if (g_get_monotonic_time () - began < seconds * G_USEC_PER_SEC)
    {
      g_main_context_iteration (NULL, TRUE);
      return;
    }

  if (gui.window != NULL)
    save_picture ();
  print_error ("This never came true: %s\n", condition);
  _fail (file, line);
}

static void
count_frame (GdkFrameClock *clock, guint *count)
{
  (*count)++;
}

/* Pointer motion and changes of size take effect in the next frame. @window may go meanwhile. */
static void
wait_for_frame_of (GtkWidget *window)
{
  g_autoptr (GdkFrameClock) clock = NULL;
  guint frames = 0;
  gulong handler;

  if (!gtk_widget_get_mapped (window))
    return;
  clock = g_object_ref (gtk_widget_get_frame_clock (window));
  handler = g_signal_connect (clock, "after-paint", G_CALLBACK (count_frame), &frames);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  wk_gui_wait (frames > 0 || !gtk_widget_get_mapped (window));
  if (g_signal_handler_is_connected (clock, handler))
    g_signal_handler_disconnect (clock, handler);
}

/* Each window has a clock of its own. */
static void
wait_for_frame (void)
{
  GList *windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link != NULL; link = link->next)
    g_object_ref (link->data);
  for (const GList *link = windows; link != NULL; link = link->next)
    wait_for_frame_of (link->data);
  g_list_free_full (windows, g_object_unref);
}

void
wk_gui_settle (void)
{
  const WkScene *scene;

  do
    {
      wk_gui_wait (wk_page_is_settled (gui.page));
      scene = wk_timeline_get_scene (gui.timeline);
      wait_for_frame ();
      wait_for_frame ();
    }
  while (scene != wk_timeline_get_scene (gui.timeline) || !wk_page_is_settled (gui.page));
}

WkColor
wk_gui_color_at (WkPoint point)
{
  g_autoptr (GdkTexture) texture = NULL;
  g_autofree WkColor *pixels = NULL;
  gsize width;

  wk_gui_settle ();
  texture = take_picture ();
  assert_non_null (texture);
  width = (gsize) gdk_texture_get_width (texture);
  pixels = g_new (WkColor, width * (gsize) gdk_texture_get_height (texture));
  gdk_texture_download (texture, (guchar *) pixels, width * sizeof *pixels);
  return pixels[(gsize) point.y * width + (gsize) point.x];
}

/* ---- Opening ---- */

void
wk_gui_open (const char *path)
{
  wk_window_open_path (gui.window, path);
  wk_gui_follow_tab ();
  wk_gui_wait (wk_gui_status_is ("ready"));
  wk_gui_settle ();
}

void
wk_gui_open_text (const char *text)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("trace-%u.txt", ++count);
  g_autofree char *path = wk_test_write (name, text, -1);

  wk_gui_open (path);
}

const char *
wk_gui_open_as (const char *name)
{
  g_autofree char *path = wk_test_write (name, wk_gui_small_trace (), -1);

  wk_gui_open (path);
  return wk_page_get_path (gui.page);
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer exited)
{
  *(gboolean *) exited = TRUE;
}

/* The main loop runs meanwhile. */
static void
run (const char *program, const char *arguments)
{
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *command = g_strjoin (" ", quoted, arguments, NULL);
  g_auto (GStrv) argv = NULL;
  g_autoptr (GSubprocess) process = NULL;
  gboolean exited = FALSE;

  assert_true (g_shell_parse_argv (command, NULL, &argv, NULL));
  process = g_subprocess_newv ((const char *const *) argv, G_SUBPROCESS_FLAGS_NONE, NULL);
  assert_non_null (process);
  g_subprocess_wait_async (process, NULL, on_exited, &exited);
  wk_gui_wait (exited);
  assert_true (g_subprocess_get_successful (process));
}

char *
wk_gui_simulate (const char *arguments)
{
  g_autofree char *name = g_strdup_printf ("simulated-%x.txt", g_str_hash (arguments));
  char *path = wk_test_path (name);
  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *all = g_strjoin (" ", arguments, "--output", quoted, NULL);

  assert_non_null (g_getenv ("WK_TRACEGEN"));
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    run (g_getenv ("WK_TRACEGEN"), all);
  return path;
}

/* ---- Input ---- */

void
wk_gui_xdotool (const char *format, ...)
{
  g_autofree char *arguments = NULL;
  va_list list;

  va_start (list, format);
  arguments = g_strdup_vprintf (format, list);
  va_end (list);

  run ("xdotool", arguments);
  gdk_display_sync (gdk_display_get_default ());
  /* GDK holds input back while a frame is under way, so the first may end without it. */
  wait_for_frame ();
  wait_for_frame ();
}

void
wk_gui_press (const char *keys)
{
  wk_gui_xdotool ("key %s", keys);
}

void
wk_gui_type (const char *text)
{
  g_autofree char *quoted = g_shell_quote (text);

  wk_gui_xdotool ("type -- %s", quoted);
}

void
wk_gui_point_at (WkPoint point)
{
  wk_gui_xdotool ("mousemove %d %d", point.x, point.y);
}

/* After a layout, GTK makes up a motion from the pointer's present state. If the button is up by
 * then and its release still on the way, that cancels the gesture. So the button stays down a
 * while. */
void
wk_gui_click (WkPoint point)
{
  wk_gui_point_at (point);
  wk_gui_xdotool ("mousedown 1");
  wk_gui_xdotool ("mouseup 1");
}

void
wk_gui_drag (int button, WkPoint from, WkPoint to)
{
  wk_gui_point_at (from);
  wk_gui_xdotool ("mousedown %d mousemove %d %d", button, (from.x + to.x) / 2, (from.y + to.y) / 2);
  wk_gui_point_at (to);
  wk_gui_xdotool ("mouseup %d", button);
}

/* There is no window manager to give it the focus, and it can take that only once it is shown. */
void
wk_gui_focus (gpointer widget)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  wk_gui_wait (gdk_surface_get_mapped (gtk_native_get_surface (GTK_NATIVE (window))));
  wk_gui_xdotool ("mousemove 400 20");
  gtk_window_present (window);
  wk_gui_wait (gtk_window_is_active (window));
}

void
wk_gui_activate (const char *action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) argument = NULL;

  assert_true (g_action_parse_detailed_name (action, &name, &argument, NULL));
  assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (gui.window), name));
  g_action_group_activate_action (G_ACTION_GROUP (gui.window), name, argument);
}

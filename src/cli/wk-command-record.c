#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "wk-android-recording.h"
#include "wk-cli-capture.h"
#include "wk-config-text.h"
#include "wk-error.h"
#include "wk-local-recording.h"
#include "wk-save.h"

/* As typed. */
typedef struct
{
  char *output;
  char *duration;
  char *buffer;
  char *policy;
  char *serial;
  char *app;
  char *symptom;
  char *categories;
  char *config;
  char *events;
  GStrv command;
  gboolean prints_config;
  gboolean recovers;
  gboolean is_local;
} Typed;

static void
typed_clear (Typed *typed)
{
  char *const texts[] = { typed->output, typed->duration, typed->buffer,  typed->policy,
                          typed->serial, typed->app,      typed->symptom, typed->categories,
                          typed->config, typed->events };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_strfreev (typed->command);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Typed, typed_clear)

/* ---- Options ---- */

static char *
describe_choices (void)
{
  GString *text = g_string_new (_("Symptoms:"));

  for (guint i = 0; i < wk_n_symptoms; i++)
    g_string_append_printf (text, "\n  %-12s %s", wk_symptoms[i].id, _(wk_symptoms[i].title));
  g_string_append_printf (text, "\n\n%s", _("Groups of events, with * beside the default ones:"));
  for (guint i = 0; i < wk_n_local_groups; i++)
    g_string_append_printf (text, "\n  %-10s %c %s", wk_local_groups[i].id,
                            wk_local_groups[i].is_default ? '*' : ' ',
                            _(wk_local_groups[i].title));
  return g_string_free (text, FALSE);
}

static gboolean
parse (Typed *typed, int argc, char **argv, GError **error)
{
  g_autofree char *choices = describe_choices ();
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &typed->output,
      N_ ("The trace’s file, or a folder for it"), N_ ("FILE") },
    { "duration", 't', 0, G_OPTION_ARG_FILENAME, &typed->duration,
      N_ ("Such as 10s, the default, or 5m; 0 records until Ctrl+C"), N_ ("TIME") },
    { "buffer", 'b', 0, G_OPTION_ARG_FILENAME, &typed->buffer,
      N_ ("The buffer’s size in megabytes; 64 by default"), "MB" },
    { "policy", 0, 0, G_OPTION_ARG_FILENAME, &typed->policy,
      N_ ("When the buffer is full: stop, overwrite its start, or go on into the file"),
      "stop|ring|long" },
    { "app", 'a', 0, G_OPTION_ARG_FILENAME, &typed->app,
      N_ ("The app whose sections and stacks are recorded"), N_ ("PACKAGE") },
    { "symptom", 0, 0, G_OPTION_ARG_FILENAME, &typed->symptom,
      N_ ("What is wrong, which picks the data sources"), N_ ("SYMPTOM") },
    { "categories", 0, 0, G_OPTION_ARG_FILENAME, &typed->categories,
      N_ ("atrace categories in place of the symptom’s, with commas between"), N_ ("LIST") },
    { "config", 'c', 0, G_OPTION_ARG_FILENAME, &typed->config,
      N_ ("Record with this Perfetto text config"), N_ ("FILE") },
    { "print-config", 0, 0, G_OPTION_ARG_NONE, &typed->prints_config,
      N_ ("Print the config, and record nothing") },
    { "recover", 0, 0, G_OPTION_ARG_NONE, &typed->recovers,
      N_ ("Fetch a recording that was left on the device") },
    { "local", 0, 0, G_OPTION_ARG_NONE, &typed->is_local,
      N_ ("Record this computer, for a time or around COMMAND") },
    { "events", 'e', 0, G_OPTION_ARG_FILENAME, &typed->events,
      N_ ("With --local: groups and SYSTEM/EVENT, with commas between"), N_ ("LIST") },
    G_OPTION_ENTRY_NULL,
  };
  const WkCliSyntax syntax = {
    .arguments = N_ ("[--local [-- COMMAND…]]"),
    .summary = N_ (
        "Records an Android device through adb, or this computer, and prints the trace’s path."),
    .description = choices,
    .entries = entries,
  };

  return wk_capture_parse (&syntax, argc, argv, &typed->serial, &typed->command, error);
}

/* An option that would have no effect is refused. */
static gboolean
check_combination (const Typed *typed, GError **error)
{
  enum
  {
    SYMPTOM = 1 << 0,
    CONFIG = 1 << 1,
    PRINT = 1 << 2,
    RECOVER = 1 << 3,
    LOCAL = 1 << 4,
  };
  const struct
  {
    const char *name;
    gboolean is_given;
    guint is_mode;
    guint modes;
  } options[] = {
    { "--local", typed->is_local, LOCAL, LOCAL },
    { "--recover", typed->recovers, RECOVER, RECOVER },
    { "--config", typed->config != NULL, CONFIG, CONFIG },
    { "--print-config", typed->prints_config, PRINT, PRINT },
    { "--output", typed->output != NULL, 0, SYMPTOM | CONFIG | RECOVER | LOCAL },
    { "--serial", typed->serial != NULL, 0, SYMPTOM | CONFIG | RECOVER | PRINT },
    { "--duration", typed->duration != NULL, 0, SYMPTOM | PRINT | LOCAL },
    { "--buffer", typed->buffer != NULL, 0, SYMPTOM | PRINT | LOCAL },
    { "--policy", typed->policy != NULL, 0, SYMPTOM | PRINT | LOCAL },
    { "--app", typed->app != NULL, 0, SYMPTOM | PRINT },
    { "--symptom", typed->symptom != NULL, 0, SYMPTOM | PRINT },
    { "--categories", typed->categories != NULL, 0, SYMPTOM | PRINT },
  };
  const char *mode_name = NULL;
  guint mode = SYMPTOM;

  if (!typed->is_local && (typed->events != NULL || typed->command != NULL))
    return wk_cli_refuse (
        error, _("--events and a command need --local. An Android app is named with --app."));
  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    if (options[i].is_given && options[i].is_mode != 0 && mode_name == NULL)
      {
        mode = options[i].is_mode;
        mode_name = options[i].name;
      }
    else if (options[i].is_given && (options[i].modes & mode) == 0)
      {
        g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                     _("%s does not go with %s"), options[i].name, mode_name);
        return FALSE;
      }
  return TRUE;
}

static gboolean
parse_duration (const char *text, WkTime *duration, GError **error)
{
  const WkTime factor = g_str_has_suffix (text, "m") ? 60 : g_str_has_suffix (text, "h") ? 3600 : 1;
  g_autofree char *rest = g_strndup (text, strlen (text) - (factor > 1));

  if (!wk_time_parse (rest, 0, duration, NULL) || *duration < 0 ||
      *duration > WK_RECORDING_MAX_SECONDS * WK_SEC / factor)
    return wk_cli_refuse (
        error, _("--duration takes a time of up to a week, such as 500ms, 10s, 5m or 2h"));
  *duration *= factor;
  return TRUE;
}

static gboolean
parse_limits (const Typed *typed, WkRecordingLimits *limits, GError **error)
{
  guint64 megabytes = WK_RECORDING_DEFAULT_BUFFER_MB;

  limits->duration = typed->command != NULL ? 0 : WK_RECORDING_DEFAULT_SECONDS * WK_SEC;
  if (typed->duration != NULL && !parse_duration (typed->duration, &limits->duration, error))
    return FALSE;

  if (typed->buffer != NULL)
    {
      g_autofree char *number = g_ascii_strdown (typed->buffer, -1);

      if (g_str_has_suffix (number, "mb"))
        number[strlen (number) - strlen ("mb")] = '\0';
      if (!g_ascii_string_to_unsigned (number, 10, 1, WK_RECORDING_MAX_BUFFER_MB, &megabytes, NULL))
        return wk_cli_refuse (error, _("--buffer takes megabytes, from 1 to 2048"));
    }
  limits->buffer_mb = (guint) megabytes;

  for (limits->policy = 0; limits->policy < WK_N_POLICIES; limits->policy++)
    if (typed->policy == NULL ||
        g_str_equal (typed->policy, wk_recording_policy_ids[limits->policy]))
      return TRUE;
  return wk_cli_refuse (error, _("--policy takes stop, ring or long"));
}

/* Returns: (nullable): NULL for NULL */
static GStrv
split_list (const char *text)
{
  g_auto (GStrv) parts = text != NULL ? g_strsplit_set (text, ", ", -1) : NULL;
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (guint i = 0; parts != NULL && parts[i] != NULL; i++)
    if (parts[i][0] != '\0')
      g_strv_builder_add (words, parts[i]);
  return parts != NULL ? g_strv_builder_end (words) : NULL;
}

static gboolean
check_output (const Typed *typed, GError **error)
{
  if (typed->output != NULL && (g_str_equal (typed->output, "-") || *typed->output == '\0'))
    return wk_cli_refuse (error, _("--output takes a file or a folder"));
  return typed->output == NULL || wk_save_check_target (typed->output, typed->config, error);
}

static WkRecordingTarget
find_target (const char *output)
{
  if (output == NULL)
    return (WkRecordingTarget){ .folder = "" };
  return g_file_test (output, G_FILE_TEST_IS_DIR) ? (WkRecordingTarget){ .folder = output }
                                                  : (WkRecordingTarget){ .path = output };
}

/* ---- Recording ---- */

/* It is for the device, if one is named or only one is there. */
static gboolean
print_config (const WkAndroidOptions *options, WkRecordingResult *result, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (WkAdbDevice) device =
      wk_adb_choose_device (options->serial, wk_cli_cancellable (), &cause);
  g_autoptr (WkAndroidProbe) probe =
      device != NULL ? wk_android_probe_new (device, wk_cli_cancellable (), &cause) : NULL;
  g_autofree char *config = wk_android_config_new (&options->request, probe);
  g_autoptr (GString) text = g_string_new (config);

  if (cause != NULL && (options->serial != NULL || cause->domain != WK_RECORDING_ERROR))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (probe == NULL)
    wk_recording_result_add_note (
        result, _("No one device is ready, so this config is for the newest Android."));
  else if (!probe->has_perfetto)
    {
      g_autofree char *arguments = wk_android_atrace_arguments (&options->request, probe);

      g_string_printf (text, "atrace %s\n", arguments);
    }
  return wk_android_request_check (&options->request, probe, result, error) &&
         wk_print (text, error);
}

static gboolean
record_android (const Typed *typed,
                const WkRecordingLimits *limits,
                const WkRecordingControl *control,
                WkRecordingResult *result,
                GError **error)
{
  g_auto (GStrv) categories = split_list (typed->categories);
  g_autofree char *config = NULL;
  WkAndroidOptions options = {
    typed->serial,
    find_target (typed->output),
    { typed->app, typed->symptom != NULL ? wk_symptom_find (typed->symptom) : &wk_symptoms[0],
      (const char *const *) categories, *limits },
  };

  if (options.request.symptom == NULL)
    {
      g_set_error (error, WK_ERROR, WK_ERROR_USAGE, _("There is no symptom “%s”"), typed->symptom);
      return FALSE;
    }
  if (typed->config != NULL)
    {
      options.request.config = config = wk_config_text_load (typed->config, control->stop, error);
      if (config == NULL)
        return FALSE;
    }
  if (typed->prints_config)
    return print_config (&options, result, error);
  return (typed->recovers ? wk_android_recover : wk_android_record) (&options, control, result,
                                                                     error);
}

static gboolean
record_here (const Typed *typed,
             const WkRecordingLimits *limits,
             const WkRecordingControl *control,
             WkRecordingResult *result,
             GError **error)
{
  g_auto (GStrv) events = split_list (typed->events);
  const WkLocalOptions options = {
    find_target (typed->output),  *limits,
    (const char *const *) events, (const char *const *) typed->command,
    isatty (STDERR_FILENO),
  };

  return wk_local_record (&options, control, result, error);
}

/* Ctrl+C means Stop here, so a failure after it is still told. */
static WkExit
fail (const GError *error, const WkRecordingResult *result)
{
  if (error->domain != WK_RECORDING_ERROR)
    return wk_cli_fail (error);

  wk_cli_warn (error->message);
  if (result->path != NULL)
    wk_cli_warn (_("The part that had arrived was kept."));
  if (result->is_on_device)
    wk_cli_warn (
        _("The recording is still on the device. “wakeline-cli record --recover” fetches it."));
  return WK_EXIT_FAILED;
}

WkExit
wk_command_record (int argc, char **argv)
{
  g_auto (Typed) typed = { 0 };
  g_auto (WkRecordingResult) result = { 0 };
  g_autoptr (GError) error = NULL;
  WkCaptureDisplay display = { wk_cli_bar (NULL) };
  WkRecordingControl control = { wk_cli_cancellable (), NULL, wk_capture_show, &display };
  WkRecordingLimits limits;
  gboolean done;

  if (!parse (&typed, argc, argv, &error) || !check_combination (&typed, &error) ||
      !parse_limits (&typed, &limits, &error) || !check_output (&typed, &error))
    return wk_cli_fail (error);

  display.shares_terminal = typed.command != NULL;
  done =
      (typed.is_local ? record_here : record_android) (&typed, &limits, &control, &result, &error);
  wk_capture_show_notes (&display, result.notes);
  if (result.path != NULL && !wk_capture_print_path (result.path, done ? &error : NULL))
    done = FALSE;
  return done ? WK_EXIT_DONE : fail (error, &result);
}

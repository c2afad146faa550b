#include "wk-search-bar.h"

#include <glib/gi18n.h>

#include "wk-search-job.h"
#include "wk-widgets.h"

/* A search that is over sooner shows no progress at all. */
#define PROGRESS_INTERVAL_MS 150

struct _WkSearchBar
{
  AdwBin parent_instance;

  WkSession *session;
  char *text; /* of the last search that was started */
  WkSearchJob *job;
  guint progress_source;
  WkSearch *search;
  gboolean is_stale; /* .search is of an earlier text */
  guint64 ordinal;   /* of the selection in it, or 0 */
  gboolean step_when_found;
  WkDirection direction;

  GtkRevealer *revealer;
  GtkEditable *entry;
  GtkLabel *count;
  GtkLabel *problem;
  GtkWidget *buttons;
  GObject *options[WK_N_SEARCH_OPTIONS]; /* each has the property "active" */
  const WkMatch *stepped_to; /* while it is being selected, which spares counting again */
};

enum
{
  PROP_OPEN = 1,
};

G_DEFINE_FINAL_TYPE (WkSearchBar, wk_search_bar, ADW_TYPE_BIN)

static guint
count_matches (const WkSearchBar *self)
{
  return self->search != NULL ? (guint) wk_search_count (self->search) : 0;
}

static char *
describe_count (const WkSearchBar *self)
{
  const guint total = count_matches (self);

  if (self->job != NULL && total == 0)
    return g_strdup (_("Searching…"));
  if (total == 0)
    return g_strdup (self->search != NULL ? _("No matches") : "");
  if (self->ordinal == 0)
    return g_strdup_printf (ngettext ("%'u match", "%'u matches", total), total);
  /* Translators: which match is selected, and how many there are. */
  return g_strdup_printf (_("%'u of %'u"), (guint) self->ordinal, total);
}

static void
update_count (WkSearchBar *self)
{
  g_autofree char *text = describe_count (self);

  gtk_label_set_text (self->count, text);
  gtk_widget_set_sensitive (self->buttons, count_matches (self) > 0);
  wk_widget_set_css_class (self->entry, "error",
                           self->text != NULL && self->job == NULL && count_matches (self) == 0);
}

static gboolean
show_progress (gpointer data)
{
  WkSearchBar *self = data;
  const int percent = wk_search_job_percent (self->job);
  g_autofree char *count = describe_count (self);
  /* Translators: the matches so far, and how much of the trace's arguments has been searched. */
  g_autofree char *text = g_strdup_printf (_("%s (arguments: %d%%)"), count, percent);

  gtk_label_set_text (self->count, percent >= 0 ? text : _("Searching…"));
  return G_SOURCE_CONTINUE;
}

static void
on_selection_changed (WkSearchBar *self)
{
  if (self->stepped_to != NULL)
    self->ordinal = self->stepped_to->ordinal;
  else if (self->search != NULL)
    self->ordinal = wk_search_ordinal (self->search, wk_session_get_selection (self->session));
  else
    self->ordinal = 0;
  update_count (self);
}

static void
announce (WkSearchBar *self)
{
  g_signal_emit_by_name (self, "search-changed");
}

/* @search may be NULL. */
static void
set_search (WkSearchBar *self, WkSearch *search)
{
  g_autoptr (WkSearch) old = self->search;

  self->search = search != NULL ? wk_search_ref (search) : NULL;
  self->is_stale = FALSE;
  on_selection_changed (self);
  if (old != search)
    announce (self);
}

static void
step_if_ready (WkSearchBar *self)
{
  const WkRange from = wk_session_get_view (self->session);
  WkMatch match;

  if (!self->step_when_found || self->is_stale || (self->job != NULL && count_matches (self) == 0))
    return;
  self->step_when_found = FALSE;
  if (self->search == NULL ||
      !wk_search_step (self->search, wk_session_get_selection (self->session),
                       self->direction == WK_FORWARD ? from.start : from.end, self->direction,
                       &match))
    return;

  self->stepped_to = &match;
  wk_session_go_to (self->session, &match.selection);
  self->stepped_to = NULL;
  g_signal_emit_by_name (self, "picked");
}

static void
drop_job (WkSearchBar *self)
{
  g_clear_pointer (&self->job, wk_search_job_free);
  g_clear_handle_id (&self->progress_source, g_source_remove);
}

static void
on_searched (WkSearch *search, const GError *error, gpointer user_data)
{
  WkSearchBar *self = user_data;

  if (wk_search_job_is_done (self->job))
    drop_job (self);
  if (error != NULL && !self->is_stale)
    {
      g_autofree char *text =
          g_strdup_printf (_("The arguments were not searched: %s"), error->message);

      wk_label_show_or_hide (self->problem, text);
      update_count (self);
    }
  else
    {
      wk_label_show_or_hide (self->problem, error != NULL ? error->message : NULL);
      set_search (self, search);
    }
  step_if_ready (self);
}

static void
stop (WkSearchBar *self)
{
  drop_job (self);
  g_clear_pointer (&self->text, g_free);
  self->step_when_found = FALSE;
}

static guint
flag_if (WkSearchBar *self, WkSearchOption option, guint flag)
{
  return wk_search_bar_has_option (self, option) ? flag : 0;
}

/* The last search stays lit until this one has found something, so typing does not flicker. */
static void
search_if_changed (WkSearchBar *self)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  const char *text = wk_search_bar_is_open (self) ? gtk_editable_get_text (self->entry) : "";
  const WkPatternFlags flags = flag_if (self, WK_OPTION_REGEX, WK_PATTERN_REGEX) |
                               flag_if (self, WK_OPTION_MATCH_CASE, WK_PATTERN_MATCH_CASE);
  const WkSearchScope scopes = flag_if (self, WK_OPTION_NAMES, WK_SEARCH_NAMES) |
                               flag_if (self, WK_OPTION_ARGUMENTS, WK_SEARCH_ARGUMENTS) |
                               flag_if (self, WK_OPTION_LOG, WK_SEARCH_LOG);
  g_autoptr (WkPattern) pattern = NULL;
  g_autoptr (GError) error = NULL;

  if (g_strcmp0 (text, self->text) == 0)
    return;

  stop (self);
  if (trace != NULL && *text != '\0')
    {
      self->text = g_strdup (text);
      pattern = wk_pattern_new (text, flags, &error);
    }
  wk_label_show_or_hide (self->problem, error != NULL ? error->message : NULL);
  if (pattern == NULL)
    {
      set_search (self, NULL);
      return;
    }

  self->is_stale = TRUE;
  self->job = wk_search_job_new (trace, pattern, scopes, on_searched, self);
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  update_count (self);
}

static void
search_again (WkSearchBar *self)
{
  stop (self);
  search_if_changed (self);
}

static void
on_trace_changed (WkSearchBar *self)
{
  stop (self);
  set_search (self, NULL);
  search_if_changed (self);
}

static void
on_activate (WkSearchBar *self)
{
  wk_search_bar_step (self, WK_FORWARD);
}

static void
set_open (WkSearchBar *self, gboolean open)
{
  gboolean changed = open != wk_search_bar_is_open (self);

  gtk_revealer_set_reveal_child (self->revealer, open);
  if (open)
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->entry));
      gtk_editable_select_region (self->entry, 0, -1);
    }
  search_if_changed (self);
  if (changed)
    g_object_notify (G_OBJECT (self), "open");
}

static void
wk_search_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, wk_search_bar_is_open (WK_SEARCH_BAR (object)));
}

static void
wk_search_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WkSearchBar *self = WK_SEARCH_BAR (object);

  if (g_value_get_boolean (value) != wk_search_bar_is_open (self))
    set_open (self, g_value_get_boolean (value));
}

static void
wk_search_bar_dispose (GObject *object)
{
  WkSearchBar *self = WK_SEARCH_BAR (object);

  stop (self);
  g_clear_pointer (&self->search, wk_search_unref);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (wk_search_bar_parent_class)->dispose (object);
}

static void
wk_search_bar_class_init (WkSearchBarClass *klass)
{
  static const char *const option_ids[WK_N_SEARCH_OPTIONS] = {
    [WK_OPTION_MATCH_CASE] = "match_case",
    [WK_OPTION_REGEX] = "regex",
    [WK_OPTION_NAMES] = "names",
    [WK_OPTION_ARGUMENTS] = "arguments",
    [WK_OPTION_LOG] = "log",
    [WK_OPTION_ONLY_TRACKS] = "only_tracks",
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = wk_search_bar_get_property;
  object_class->set_property = wk_search_bar_set_property;
  object_class->dispose = wk_search_bar_dispose;

  g_object_class_install_property (
      object_class, PROP_OPEN,
      g_param_spec_boolean ("open", NULL, NULL, FALSE,
                            G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS));
  g_signal_new ("search-changed", WK_TYPE_SEARCH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("picked", WK_TYPE_SEARCH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WkSearchBar, revealer);
  gtk_widget_class_bind_template_child (widget_class, WkSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, WkSearchBar, count);
  gtk_widget_class_bind_template_child (widget_class, WkSearchBar, problem);
  gtk_widget_class_bind_template_child (widget_class, WkSearchBar, buttons);
  for (guint i = 0; i < WK_N_SEARCH_OPTIONS; i++)
    gtk_widget_class_bind_template_child_full (widget_class, option_ids[i], FALSE,
                                               G_STRUCT_OFFSET (WkSearchBar, options) +
                                                   (gssize) (i * sizeof (GObject *)));
  gtk_widget_class_bind_template_callback (widget_class, announce);
  gtk_widget_class_bind_template_callback (widget_class, search_again);
  gtk_widget_class_bind_template_callback (widget_class, search_if_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, wk_search_bar_close);
}

static void
wk_search_bar_init (WkSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wk_search_bar_set_session (WkSearchBar *self, WkSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "trace-changed", G_CALLBACK (on_trace_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "selection-changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
}

void
wk_search_bar_open (WkSearchBar *self, const char *text)
{
  if (text != NULL)
    gtk_editable_set_text (self->entry, text);
  set_open (self, TRUE);
}

void
wk_search_bar_close (WkSearchBar *self)
{
  set_open (self, FALSE);
}

gboolean
wk_search_bar_is_open (WkSearchBar *self)
{
  return gtk_revealer_get_reveal_child (self->revealer);
}

void
wk_search_bar_step (WkSearchBar *self, WkDirection direction)
{
  /* The entry tells of typing only after a pause. */
  search_if_changed (self);
  self->direction = direction;
  self->step_when_found = TRUE;
  step_if_ready (self);
}

gboolean
wk_search_bar_has_option (WkSearchBar *self, WkSearchOption option)
{
  gboolean is_active;

  g_object_get (self->options[option], "active", &is_active, NULL);
  return is_active;
}

void
wk_search_bar_toggle_option (WkSearchBar *self, WkSearchOption option)
{
  g_object_set (self->options[option], "active", !wk_search_bar_has_option (self, option), NULL);
}

WkSearch *
wk_search_bar_get_search (WkSearchBar *self)
{
  return self->search;
}

#include "wk-notices-button.h"

#include <glib/gi18n.h>

#include "wk-notices.h"
#include "wk-text.h"
#include "wk-widgets.h"

#define TEXT_WIDTH_CHARS 56

struct _WkNoticesButton
{
  AdwBin parent_instance;

  WkSession *session;
  char *first_warning;

  GtkMenuButton *button;
  GtkImage *icon;
  GtkLabel *count;
  GtkBox *list;
};

static const char *const headings[] = {
  [WK_NOTICE_WARNING] = N_ ("Skipped or Lost"),
  [WK_NOTICE_REMARK] = N_ ("Usual in a Trace"),
  [WK_NOTICE_MISSING] = N_ ("Not Recorded"),
};

G_DEFINE_FINAL_TYPE (WkNoticesButton, wk_notices_button, ADW_TYPE_BIN)

static GtkWidget *
make_label (const char *text, const char *css_class)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                    "max-width-chars", TEXT_WIDTH_CHARS, "hexpand", TRUE, NULL);

  wk_label_set_names (GTK_LABEL (label), text);
  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  return label;
}

static void
on_show_clicked (WkNoticesButton *self, GtkButton *button)
{
  WkEventId event = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "event"));

  gtk_menu_button_popdown (self->button);
  wk_session_go_to (self->session, &(WkSelection){ WK_SELECTION_EVENT, event });
  wk_session_show_pane (self->session, "details");
}

static void
add_notice (WkNoticesButton *self, const WkNotice *notice)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);

  gtk_box_append (GTK_BOX (line), make_label (notice->text, NULL));
  gtk_box_append (self->list, line);

  if (notice->event < wk_session_get_trace (self->session)->n_events)
    {
      GtkWidget *button = gtk_button_new_with_label (_("Show First"));

      gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
      g_object_set_data (G_OBJECT (button), "event", GUINT_TO_POINTER (notice->event));
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_show_clicked), self);
      gtk_box_append (GTK_BOX (line), button);
    }

  if (notice->example != NULL && *notice->example != '\0')
    {
      GtkWidget *example = make_label (notice->example, "source-line");

      gtk_label_set_selectable (GTK_LABEL (example), TRUE);
      /* The popover would focus it, and so select all of it. */
      gtk_widget_set_focusable (example, FALSE);
      gtk_box_append (self->list, example);
    }
}

static void
update_button (WkNoticesButton *self, guint n_warnings)
{
  g_autofree char *count = g_strdup_printf ("%u", n_warnings);
  g_autofree char *tooltip =
      n_warnings > 0
          ? g_strdup_printf (ngettext ("%u Warning", "%u Warnings", n_warnings), n_warnings)
          : g_strdup (_("Remarks on This Trace"));

  gtk_image_set_from_icon_name (self->icon, n_warnings > 0 ? "dialog-warning-symbolic"
                                                           : "dialog-information-symbolic");
  gtk_widget_set_css_classes (GTK_WIDGET (self->icon),
                              (const char *[]){ n_warnings > 0 ? "warning" : NULL, NULL });
  gtk_label_set_text (self->count, count);
  gtk_widget_set_visible (GTK_WIDGET (self->count), n_warnings > 0);
  wk_widget_update_tooltip (self->button, tooltip);
}

static void
on_trace_changed (WkNoticesButton *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  /* What a preview lacks may well be in the rest of the file. */
  gboolean is_whole = trace != NULL && trace->summary->extent == WK_EXTENT_WHOLE;
  g_autoptr (GArray) notices = is_whole ? wk_trace_notices (trace) : NULL;
  guint n_notices = is_whole ? notices->len : 0;
  guint n_warnings = 0;
  GtkWidget *child;

  g_clear_pointer (&self->first_warning, g_free);
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->list))) != NULL)
    gtk_box_remove (self->list, child);

  for (WkNoticeKind kind = 0; kind < G_N_ELEMENTS (headings); kind++)
    for (guint i = 0, listed = 0; i < n_notices; i++)
      {
        const WkNotice *notice = &g_array_index (notices, WkNotice, i);

        if (notice->kind != kind)
          continue;
        if (listed++ == 0)
          gtk_box_append (self->list, make_label (_(headings[kind]), "heading"));
        if (kind == WK_NOTICE_WARNING && n_warnings++ == 0)
          self->first_warning = wk_text_unsteer (g_strdup (notice->text));
        add_notice (self, notice);
      }

  update_button (self, n_warnings);
  gtk_widget_set_visible (GTK_WIDGET (self), n_notices > 0);
}

static void
wk_notices_button_finalize (GObject *object)
{
  WkNoticesButton *self = WK_NOTICES_BUTTON (object);

  g_clear_object (&self->session);
  g_free (self->first_warning);

  G_OBJECT_CLASS (wk_notices_button_parent_class)->finalize (object);
}

static void
wk_notices_button_class_init (WkNoticesButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wk_notices_button_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/notices-button.ui");
  gtk_widget_class_bind_template_child (widget_class, WkNoticesButton, button);
  gtk_widget_class_bind_template_child (widget_class, WkNoticesButton, icon);
  gtk_widget_class_bind_template_child (widget_class, WkNoticesButton, count);
  gtk_widget_class_bind_template_child (widget_class, WkNoticesButton, list);
}

static void
wk_notices_button_init (WkNoticesButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wk_notices_button_set_session (WkNoticesButton *self, WkSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "trace-changed", G_CALLBACK (on_trace_changed), self,
                           G_CONNECT_SWAPPED);
  on_trace_changed (self);
}

void
wk_notices_button_popup (WkNoticesButton *self)
{
  gtk_menu_button_popup (self->button);
}

const char *
wk_notices_button_get_first_warning (WkNoticesButton *self)
{
  return self->first_warning;
}

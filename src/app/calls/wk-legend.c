#include "wk-legend.h"

#include "wk-colors.h"
#include "wk-theme.h"

#define SWATCH_SIZE 10
#define LEAST_CHARS 6

struct _WkLegend
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkBox *keys;
  GtkEditable *entry;
  GtkWidget *reset;

  char *text; /* the packages in force */
};

G_DEFINE_FINAL_TYPE (WkLegend, wk_legend, ADW_TYPE_BIN)

static void
draw_swatch (GtkDrawingArea *swatch, cairo_t *cr, int width, int height, gpointer origin)
{
  const WkPalette *palette = wk_theme_palette ();
  const WkColor color = palette->origins[GPOINTER_TO_UINT (origin)][WK_N_SHADES / 2];

  wk_draw_swatch (cr, width, height, SWATCH_SIZE, color);
}

static void
on_show (WkLegend *self)
{
  gtk_editable_set_text (self->entry, self->text);
}

static void
on_apply (WkLegend *self)
{
  g_auto (GStrv) packages = wk_origins_parse_packages (gtk_editable_get_text (self->entry));

  gtk_menu_button_popdown (self->button);
  g_signal_emit_by_name (self, "edited", packages);
}

static void
on_reset (WkLegend *self)
{
  gtk_menu_button_popdown (self->button);
  g_signal_emit_by_name (self, "edited", NULL);
}

void
wk_legend_set_packages (WkLegend *self, const char *const *packages, gboolean are_edited)
{
  g_free (self->text);
  self->text = g_strjoinv (", ", (char **) packages);
  gtk_widget_set_sensitive (self->reset, are_edited);
}

void
wk_legend_open_editor (WkLegend *self)
{
  gtk_menu_button_popup (self->button);
}

static void
wk_legend_finalize (GObject *object)
{
  g_free (WK_LEGEND (object)->text);
  G_OBJECT_CLASS (wk_legend_parent_class)->finalize (object);
}

static void
wk_legend_class_init (WkLegendClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = wk_legend_finalize;
  g_signal_new ("edited", WK_TYPE_LEGEND, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRV);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/wakeline/Wakeline/legend.ui");
  gtk_widget_class_bind_template_child (widget_class, WkLegend, button);
  gtk_widget_class_bind_template_child (widget_class, WkLegend, keys);
  gtk_widget_class_bind_template_child (widget_class, WkLegend, entry);
  gtk_widget_class_bind_template_child (widget_class, WkLegend, reset);
  gtk_widget_class_bind_template_callback (widget_class, on_show);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);
  gtk_widget_class_bind_template_callback (widget_class, on_reset);
}

static void
wk_legend_init (WkLegend *self)
{
  static const WkOrigin origins[] = { WK_ORIGIN_APP, WK_ORIGIN_LIBRARY, WK_ORIGIN_SYSTEM };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->text = g_strdup ("");
  for (guint i = 0; i < G_N_ELEMENTS (origins); i++)
    {
      GtkWidget *swatch = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE,
                                        "margin-start", i > 0 ? 6 : 0, NULL);

      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (swatch), draw_swatch,
                                      GUINT_TO_POINTER (origins[i]), NULL);
      wk_theme_watch (swatch, G_CALLBACK (gtk_widget_queue_draw));
      gtk_box_append (self->keys, swatch);
      gtk_box_append (self->keys,
                      g_object_new (GTK_TYPE_LABEL, "label", wk_origin_title (origins[i]),
                                    "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", LEAST_CHARS,
                                    "xalign", 0.0, NULL));
    }
}

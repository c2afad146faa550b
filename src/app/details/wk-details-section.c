#include "wk-details-section.h"

#include <adwaita.h>

#include "wk-colors.h"
#include "wk-text.h"
#include "wk-theme.h"

#define MAX_CHARS 2000
#define MAX_LABEL_CHARS 20
/* Where there is room, in an elastic section. */
#define ROOMY_CHARS 40
/* Longer values may need more lines than they get, so their tooltip holds them whole. */
#define SHORT_VALUE_CHARS 32
#define VALUE_LINES 2
/* GTK finds a label's least width by laying it out at that width: at 1, a line for each letter. */
#define LEAST_VALUE_CHARS 10
#define BAR_HEIGHT 8
#define SWATCH_SIZE 10
#define CONTROL_PICTURES 0x2400

typedef struct
{
  WkLink link;
  WkLinkFunc follow;
  gpointer user_data;
} Follower;

typedef struct
{
  double share;
  WkStateClass state_class;
} Share;

char *
wk_details_displayable (const char *text)
{
  GString *shown = g_string_new (NULL);

  for (guint count = 0; *text != '\0' && count < MAX_CHARS; text = g_utf8_next_char (text), count++)
    {
      gunichar c = g_utf8_get_char (text);

      if (c == '\t')
        c = ' ';
      g_string_append_unichar (shown, c < ' ' ? CONTROL_PICTURES + c : c);
    }
  if (*text != '\0')
    g_string_append (shown, "…");
  return wk_text_unsteer (g_string_free (shown, FALSE));
}

/* ---- The stacked bar and its key ---- */

static void
draw_shares (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  const GArray *shares = user_data;
  const WkPalette *palette = wk_theme_palette ();
  double sum = 0;
  int left = 0;

  /* Sleep is blank, as on the timeline; a share too small for a pixel still gets one. */
  for (guint i = 0; i < shares->len; i++)
    {
      const Share *share = &g_array_index (shares, Share, i);
      int right;

      sum += share->share;
      right = MAX (left + 1, (int) (sum * width + 0.5));
      if (share->state_class != WK_STATE_CLASS_ASLEEP)
        {
          wk_set_source_color (cr, palette->states[share->state_class]);
          cairo_rectangle (cr, left, 0, right - left, height);
          cairo_fill (cr);
        }
      left = right;
    }
}

/* Takes @shares. The figures beside it say the same, so screen readers skip it. */
static GtkWidget *
new_bar (GArray *shares, int width, int height)
{
  GtkWidget *bar = g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_PRESENTATION, "content-width", width,
                                 "content-height", height, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  gtk_widget_add_css_class (bar, "shares");
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (bar), draw_shares, shares,
                                  (GDestroyNotify) g_array_unref);
  wk_theme_watch (bar, G_CALLBACK (gtk_widget_queue_draw));
  return bar;
}

/* Returns NULL if no field is a share. */
static GtkWidget *
new_section_bar (const WkDetailSection *section)
{
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (Share));

  for (guint i = 0; i < section->fields->len; i++)
    {
      const WkDetail *field = &g_array_index (section->fields, WkDetail, i);
      Share share = { field->share, field->state_class };

      if (field->style == WK_DETAIL_SHARE)
        g_array_append_val (shares, share);
    }
  return shares->len > 0 ? new_bar (g_steal_pointer (&shares), 0, BAR_HEIGHT) : NULL;
}

static GtkWidget *
new_swatch (WkStateClass state_class)
{
  Share whole = { 1, state_class };
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (Share));
  GtkWidget *swatch = new_bar (g_array_append_val (shares, whole), SWATCH_SIZE, SWATCH_SIZE);

  gtk_widget_set_valign (swatch, GTK_ALIGN_CENTER);
  return swatch;
}

/* ---- Fields ---- */

static GtkWidget *
new_name (const WkDetail *field, WkSectionWidth width)
{
  g_autofree char *text = wk_details_displayable (field->label);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, NULL);

  gtk_widget_add_css_class (label, "name");
  gtk_widget_set_valign (label, GTK_ALIGN_BASELINE);
  if (g_utf8_strlen (text, -1) > MAX_LABEL_CHARS)
    {
      gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_MIDDLE);
      gtk_label_set_width_chars (GTK_LABEL (label), MAX_LABEL_CHARS - 2);
      gtk_label_set_max_width_chars (
          GTK_LABEL (label), width == WK_SECTION_ELASTIC ? ROOMY_CHARS : MAX_LABEL_CHARS - 2);
      gtk_widget_set_tooltip_text (label, text);
    }
  if (field->style == WK_DETAIL_SHARE)
    gtk_box_append (GTK_BOX (box), new_swatch (field->state_class));
  gtk_box_append (GTK_BOX (box), label);
  gtk_widget_set_valign (box, GTK_ALIGN_BASELINE);
  return box;
}

/* Always handles the link, whose address is only there for Copy Link Address. */
static gboolean
on_activate_link (GtkLabel *label, const char *address, gpointer user_data)
{
  const Follower *follower = user_data;

  follower->follow (&follower->link, follower->user_data);
  return TRUE;
}

static void
free_follower (gpointer data, GClosure *closure)
{
  g_free (data);
}

/* Every piece of text in it is escaped. */
static char *
value_markup (const WkDetail *field, const char *value, const char *full)
{
  g_autofree char *note = field->note != NULL ? wk_details_displayable (field->note) : NULL;
  g_autofree char *first = wk_link_is_set (&field->link)
                               ? g_markup_printf_escaped ("<a href=\"%s\">%s</a>", full, value)
                               : g_markup_escape_text (value, -1);
  g_autofree char *second = NULL;

  /* A figure stays on one line with its unit. */
  if (note != NULL)
    second = g_markup_printf_escaped ("  <span alpha=\"65%%\" allow_breaks=\"%s\">%s</span>",
                                      g_ascii_isdigit (*note) ? "false" : "true", note);
  return g_strconcat ("<span insert_hyphens=\"false\">", first, second != NULL ? second : "",
                      "</span>", NULL);
}

static GtkWidget *
new_value (const WkDetail *field, WkSectionWidth width, const Follower *follower)
{
  const gboolean wide = width == WK_SECTION_WIDE;
  g_autofree char *value = wk_details_displayable (field->value);
  g_autofree char *full = wk_details_displayable (field->full != NULL ? field->full : field->value);
  g_autofree char *markup = value_markup (field, value, full);
  gboolean is_long = g_utf8_strlen (full, -1) > SHORT_VALUE_CHARS;
  GtkWidget *label = g_object_new (
      GTK_TYPE_LABEL, "selectable", TRUE, "xalign", 0.0F, "yalign", 0.0F, "hexpand", TRUE, "wrap",
      TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", LEAST_VALUE_CHARS, "max-width-chars",
      width == WK_SECTION_ELASTIC ? ROOMY_CHARS : LEAST_VALUE_CHARS, NULL);

  gtk_label_set_markup (GTK_LABEL (label), markup);
  gtk_widget_set_valign (label, GTK_ALIGN_BASELINE);
  if (is_long && !wide)
    {
      gtk_label_set_lines (GTK_LABEL (label), VALUE_LINES);
      gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_MIDDLE);
    }
  if (field->full != NULL || (is_long && !wide))
    gtk_widget_set_tooltip_text (label, full);

  if (field->style == WK_DETAIL_CODE)
    gtk_widget_add_css_class (label, "monospace");
  else if (field->style == WK_DETAIL_WARNING)
    gtk_widget_add_css_class (label, "error");
  if (wk_link_is_set (&field->link))
    g_signal_connect_data (label, "activate-link", G_CALLBACK (on_activate_link),
                           g_memdup2 (follower, sizeof *follower), free_follower, 0);
  return label;
}

static GtkWidget *
new_heading (const WkDetailSection *section)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", section->title, "xalign", 0.0F,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_HEADING, NULL);
  GtkWidget *bar = new_section_bar (section);

  gtk_widget_add_css_class (box, "section-heading");
  gtk_widget_add_css_class (title, "caption-heading");
  gtk_box_append (GTK_BOX (box), title);
  gtk_box_append (GTK_BOX (box),
                  bar != NULL ? bar : gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  return box;
}

GtkWidget *
wk_details_section_new (const WkDetailSection *section, WkLinkFunc follow, gpointer user_data)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);
  gboolean has_names = *g_array_index (section->fields, WkDetail, 0).label != '\0';

  gtk_grid_attach (grid, new_heading (section), 0, 0, 1 + has_names, 1);
  for (guint i = 0; i < section->fields->len; i++)
    {
      const WkDetail *field = &g_array_index (section->fields, WkDetail, i);
      Follower follower = { field->link, follow, user_data };
      GtkWidget *value = new_value (field, section->width, &follower);

      if (has_names)
        gtk_grid_attach (grid, new_name (field, section->width), 0, (int) i + 1, 1, 1);
      gtk_grid_attach (grid, value, has_names, (int) i + 1, 1, 1);
      gtk_accessible_update_property (GTK_ACCESSIBLE (value), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                      has_names ? field->label : section->title, -1);
    }
  return GTK_WIDGET (grid);
}

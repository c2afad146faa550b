#include "wk-columns.h"

#include "wk-widgets.h"

#define COLUMN_CHARS 37
#define COLUMN_GAP 24
#define LINE_GAP 12
#define N_COLUMNS_KEY "wk-n-columns"

struct _WkColumns
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (WkColumns, wk_columns, GTK_TYPE_WIDGET)

/* Columns grow with the text's size. */
static int
count_columns (GtkWidget *widget, int width)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (widget), NULL, NULL);
  int narrowest =
      PANGO_PIXELS (COLUMN_CHARS * pango_font_metrics_get_approximate_char_width (metrics));

  pango_font_metrics_unref (metrics);
  return MAX (1, (width + COLUMN_GAP) / (narrowest + COLUMN_GAP));
}

/* Returns how many of @count columns, @pitch apart, @child needs. */
static int
span_of (GtkWidget *child, int count, int pitch)
{
  int needed = (wk_widget_minimum_width (child) + COLUMN_GAP + pitch - 1) / pitch;

  return MIN (MAX (needed, GPOINTER_TO_INT (g_object_get_data (G_OBJECT (child), N_COLUMNS_KEY))),
              count);
}

/* Returns the height that the children take at @width, and gives them their places if asked to. */
static int
arrange (GtkWidget *widget, int width, gboolean allocate)
{
  gboolean mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  int count = count_columns (widget, width);
  int pitch = (width + COLUMN_GAP) / count;
  int column = 0;
  int top = 0;
  int bottom = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget), *next; child != NULL; child = next)
    {
      int span = span_of (child, count, pitch);
      gboolean ends_line;
      GtkAllocation place = { column * pitch, top };

      next = gtk_widget_get_next_sibling (child);
      ends_line = next == NULL || column + span + span_of (next, count, pitch) > count;
      if (ends_line && gtk_widget_get_hexpand (child))
        span = count - column;

      place.width = MAX (span * pitch - COLUMN_GAP, wk_widget_minimum_width (child));
      gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, place.width, NULL, &place.height, NULL,
                          NULL);
      if (mirrored)
        place.x = width - place.x - place.width;
      if (allocate)
        gtk_widget_size_allocate (child, &place, -1);

      bottom = MAX (bottom, top + place.height);
      column = ends_line ? 0 : column + span;
      top = ends_line ? bottom + LINE_GAP : top;
    }
  return bottom;
}

static void
wk_columns_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  int size = 0;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
           child = gtk_widget_get_next_sibling (child))
        size = MAX (size, wk_widget_minimum_width (child));
    }
  else if (for_size >= 0)
    size = arrange (widget, for_size, FALSE);
  *minimum = *natural = size;
}

static void
wk_columns_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  arrange (widget, width, TRUE);
}

static GtkSizeRequestMode
wk_columns_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
wk_columns_dispose (GObject *object)
{
  wk_columns_remove_all (WK_COLUMNS (object));
  G_OBJECT_CLASS (wk_columns_parent_class)->dispose (object);
}

static void
wk_columns_class_init (WkColumnsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_columns_dispose;
  widget_class->measure = wk_columns_measure;
  widget_class->size_allocate = wk_columns_size_allocate;
  widget_class->get_request_mode = wk_columns_get_request_mode;
  gtk_widget_class_set_css_name (widget_class, "wkcolumns");
}

static void
wk_columns_init (WkColumns *self)
{
}

void
wk_columns_append (WkColumns *self, GtkWidget *child, int n_columns, gboolean fills)
{
  g_object_set_data (G_OBJECT (child), N_COLUMNS_KEY, GINT_TO_POINTER (n_columns));
  gtk_widget_set_hexpand (child, fills);
  gtk_widget_set_parent (child, GTK_WIDGET (self));
}

void
wk_columns_remove_all (WkColumns *self)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_widget_unparent (child);
}

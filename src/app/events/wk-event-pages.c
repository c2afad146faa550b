#include "wk-event-pages.h"

#include "wk-task.h"

#define PAGE_ROWS 128
#define KEPT_PAGES 12

/* Enough for a screen, its neighbours and a copy. Older wishes are for rows that have gone by. */
#define WANTED_PAGES 6

typedef struct
{
  guint number;
  GString *text; /* every cell, with its NUL */
  gsize offsets[PAGE_ROWS][WK_MOST_EVENT_COLUMNS];
  GError *error;
} Page;

struct _WkEventPages
{
  GObject parent_instance;

  WkTrace *trace;
  WkEventSet *set; /* or NULL */
  gpointer list;
  GDestroyNotify free_list;
  guint count;
  WkEventCellFunc append_cell;
  guint n_columns;
  WkEventReader *reader; /* the worker's; there is one at a time */
  GQueue pages;          /* of Page; the last used first */
  GQueue wanted;         /* of page numbers; the most urgent first */
  gboolean is_reading;
  GError *error;
};

G_DEFINE_FINAL_TYPE (WkEventPages, wk_event_pages, G_TYPE_OBJECT)

static void
page_free (gpointer data)
{
  Page *page = data;

  g_string_free (page->text, TRUE);
  g_clear_error (&page->error);
  g_free (page);
}

/* ---- On the worker ---- */

/* Judged by the first events, so that a column does not change its width as it scrolls. */
static gboolean
counts_microseconds (const WkTrace *trace)
{
  for (WkEventId event = 0; event < MIN (trace->n_events, PAGE_ROWS); event++)
    if ((wk_event_time (trace, event) - trace->summary->bounds.start) % WK_USEC != 0)
      return FALSE;
  return TRUE;
}

static void
read_page (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  WkEventPages *self = source;
  Page *page = g_new0 (Page, 1);
  guint first = GPOINTER_TO_UINT (task_data) * PAGE_ROWS;
  guint count = MIN (PAGE_ROWS, self->count - first);
  WkListedEvent listed = {
    .trace = self->trace,
    .log = wk_trace_log (self->trace),
    .is_coarse = counts_microseconds (self->trace),
    .list = self->list,
  };

  if (self->reader == NULL)
    self->reader = wk_event_reader_new (self->trace);
  listed.reader = self->reader;
  page->number = GPOINTER_TO_UINT (task_data);
  page->text = g_string_new (NULL);
  for (guint row = 0; row < count; row++)
    {
      listed.index = first + row;
      if (self->set != NULL)
        {
          listed.event = wk_event_set_get (self->set, listed.index);
          listed.offset = WK_DURATION_CELL (wk_event_time (self->trace, listed.event) -
                                            self->trace->summary->bounds.start);
          listed.offset.coarse = listed.is_coarse && listed.offset.integer % WK_USEC == 0;
        }
      for (guint column = 0; column < self->n_columns; column++)
        {
          page->offsets[row][column] = page->text->len;
          self->append_cell (&listed, column, page->text);
          g_string_append_c (page->text, '\0');
        }
    }
  page->error = listed.error;
  g_task_return_pointer (task, page, page_free);
}

/* ---- On the GTK thread ---- */

static void read_next (WkEventPages *self);

static void
on_page_read (GObject *source, GAsyncResult *result, gpointer unused)
{
  WkEventPages *self = WK_EVENT_PAGES (source);
  Page *page = g_task_propagate_pointer (G_TASK (result), NULL);

  if (self->error == NULL)
    self->error = g_steal_pointer (&page->error);
  g_queue_remove (&self->wanted, GUINT_TO_POINTER (page->number));
  g_queue_push_head (&self->pages, page);
  if (self->pages.length > KEPT_PAGES)
    page_free (g_queue_pop_tail (&self->pages));

  g_signal_emit_by_name (self, "arrived");
  self->is_reading = FALSE;
  read_next (self);
}

static void
read_next (WkEventPages *self)
{
  if (self->is_reading || self->wanted.length == 0)
    return;
  self->is_reading = TRUE;
  wk_task_run (g_task_new (self, NULL, on_page_read, NULL), read_page,
               g_queue_peek_head (&self->wanted), NULL);
}

/* Returns the page of member @index if it is here; else puts it on the list, at @place. */
static const Page *
find_page (WkEventPages *self, guint index, int place)
{
  guint number = index / PAGE_ROWS;

  for (GList *link = self->pages.head; link != NULL; link = link->next)
    if (((Page *) link->data)->number == number)
      {
        g_queue_unlink (&self->pages, link);
        g_queue_push_head_link (&self->pages, link);
        return link->data;
      }

  g_queue_remove (&self->wanted, GUINT_TO_POINTER (number));
  g_queue_push_nth (&self->wanted, GUINT_TO_POINTER (number), place);
  if (self->wanted.length > WANTED_PAGES)
    g_queue_pop_tail (&self->wanted);
  read_next (self);
  return NULL;
}

gboolean
wk_event_pages_append (WkEventPages *self, guint index, guint column, GString *text)
{
  const guint reach = PAGE_ROWS / 2;
  const Page *page;

  g_return_val_if_fail (index < self->count, TRUE);

  page = find_page (self, index, 0);
  if (page == NULL)
    return FALSE;

  /* Reading ahead keeps blank rows from showing while the user scrolls. */
  if (index >= reach)
    find_page (self, index - reach, -1);
  if (self->count - index > reach)
    find_page (self, index + reach, -1);
  g_string_append (text, page->text->str + page->offsets[index % PAGE_ROWS][column]);
  return TRUE;
}

const GError *
wk_event_pages_get_error (WkEventPages *self)
{
  return self->error;
}

WkEventPages *
wk_event_pages_new_for_list (WkTrace *trace,
                             gpointer list,
                             GDestroyNotify free_list,
                             guint count,
                             WkEventCellFunc append_cell,
                             guint n_columns)
{
  WkEventPages *self = g_object_new (WK_TYPE_EVENT_PAGES, NULL);

  self->trace = wk_trace_ref (trace);
  self->list = list;
  self->free_list = free_list;
  self->count = count;
  self->append_cell = append_cell;
  self->n_columns = n_columns;
  return self;
}

WkEventPages *
wk_event_pages_new (WkTrace *trace, WkEventSet *set, WkEventCellFunc append_cell, guint n_columns)
{
  WkEventPages *self = wk_event_pages_new_for_list (trace, NULL, NULL, wk_event_set_size (set),
                                                    append_cell, n_columns);

  self->set = wk_event_set_ref (set);
  return self;
}

static void
wk_event_pages_finalize (GObject *object)
{
  WkEventPages *self = WK_EVENT_PAGES (object);

  g_queue_clear_full (&self->pages, page_free);
  g_queue_clear (&self->wanted);
  g_clear_pointer (&self->reader, wk_event_reader_free);
  g_clear_error (&self->error);
  g_clear_pointer (&self->set, wk_event_set_unref);
  g_clear_pointer (&self->list, self->free_list);
  wk_trace_unref (self->trace);
  G_OBJECT_CLASS (wk_event_pages_parent_class)->finalize (object);
}

static void
wk_event_pages_class_init (WkEventPagesClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wk_event_pages_finalize;
  g_signal_new ("arrived", WK_TYPE_EVENT_PAGES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
}

static void
wk_event_pages_init (WkEventPages *self)
{
}

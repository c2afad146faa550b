#pragma once

#include "wk-layouts-dialog.h"
#include "wk-note-editor.h"
#include "wk-page-private.h"
#include "wk-place-store.h"

/* At most one bar of each is shown. */
typedef enum
{
  WK_BAR_STORE, /* the user's data cannot be read or written */
  WK_BAR_DAMAGE,
  WK_BAR_ORPHANS,
  WK_BAR_FILE,
  WK_BAR_LEFT_OUT,
  WK_N_BARS
} WkBarKind;

struct WkKeeper
{
  WkPage *page;
  GCancellable *cancellable; /* of the jobs for one recording */
  guint n_jobs;
  WkPlaceStore *store;        /* NULL without a trace; only jobs may use it */
  const WkIdentity *identity; /* the store's, once that has been opened */
  GtkWidget *bars[WK_N_BARS];

  /* Notes. */
  WkNotes *stored; /* what is known to be on the disk */
  WkNotes *orphans;
  GFileMonitor *monitor;
  gboolean is_syncing;
  gboolean syncs_again;
  GPtrArray *deletions; /* (element-type WkNotes): for undoing, the latest last */
  WkNoteEditor *editor;

  /* The viewpoint. It is neither restored nor saved for a preview. */
  gboolean is_restored;
  gboolean keeps_view;
  WkRange opening_view;
  WkViewpoint saved;
  guint save_timeout;
  gboolean fails_to_save;
  WkLeftOut told_left_out; /* of the views that are saved and restored unasked */

  /* Layouts. */
  WkLayoutsDialog *layouts; /* weak */
  JsonArray *deleted_layout;
  GArray *earlier_choices; /* those before the last layout or reset */

  WkPlaceFile *awaited; /* to be opened when the whole trace is in */
  WkPlaceFile *misfit;
};

/* What a job has is freed with it. */
typedef struct WkKeeperJob WkKeeperJob;
typedef void (*WkKeeperFunc) (WkKeeperJob *job);

struct WkKeeperJob
{
  WkKeeper *keeper; /* only for the GTK thread */
  WkPlaceStore *store;
  WkTree *tree; /* NULL until the trace is laid out */
  WkKeeperFunc done;

  WkNotes *notes;
  WkViewpoint viewpoint;
  WkFinds finds;
  WkPlaceFile *file;
  char *path;
  char *notice; /* it is shown in a bar */
  GError *error;
  gpointer data;
  GDestroyNotify free_data;
};

/* wk-keeper.c */
WkKeeperJob *wk_keeper_job_new (WkKeeper *keeper);
void wk_keeper_job_start (WkKeeperJob *job, WkKeeperFunc work, WkKeeperFunc done);
void wk_keeper_report (WkKeeperJob *job);

/* Shows @text in a bar, or with NULL takes that away. The button, if there is a @label, and closing
 * the bar call @respond. */
typedef void (*WkBarFunc) (WkKeeper *keeper, gboolean accepted);
void wk_keeper_show_bar (
    WkKeeper *keeper, WkBarKind kind, const char *text, const char *label, WkBarFunc respond);

/* wk-keeper-notes.c */
void wk_keeper_open_notes (WkKeeper *keeper);
void wk_keeper_save_notes (WkKeeper *keeper);
void wk_keeper_flush_notes (WkKeeper *keeper);

/* wk-keeper-view.c */
void wk_keeper_init_view (WkKeeper *keeper);
WkViewpoint wk_keeper_dup_viewpoint (WkKeeper *keeper);
void wk_keeper_show_viewpoint (WkKeeper *keeper, const WkViewpoint *viewpoint);
void wk_keeper_tell_left_out (WkKeeper *keeper, WkLeftOut left_out);

/* wk-keeper-files.c */
void wk_keeper_open_awaited (WkKeeper *keeper);
void wk_keeper_offer_misfit (WkKeeper *keeper, WkPlaceFile *file);
void wk_keeper_choose_file (WkKeeper *keeper, GtkFileChooserAction action);

/* wk-keeper-layouts.c. As wk_timeline_choose (), but it can be undone. */
void wk_keeper_choose (WkKeeper *keeper, const GArray *choices, gboolean alone);

/* wk-note-commands.c */
void wk_keeper_init_editor (WkKeeper *keeper);

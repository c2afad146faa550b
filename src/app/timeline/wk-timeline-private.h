/* The session and the adjustment say where the user is going; .view and .scroll are where the
 * picture has got to, and ease towards them on the frame clock. Every change makes a new .scene,
 * which the worker paints. Whatever is drawn over the picture, or looked up under the pointer,
 * uses .shown, the scene of the picture that is on the screen. */

#pragma once

#include "wk-explanation.h"
#include "wk-frame-worker.h"
#include "wk-overlay.h"
#include "wk-timeline-tracks.h"

#define WK_MIN_NAME_WIDTH 80
#define WK_MAX_NAME_WIDTH 800

typedef enum
{
  WK_DRAG_NONE,
  WK_DRAG_UNDECIDED, /* pressed, and a click unless the pointer moves on */
  WK_DRAG_PAN,
  WK_DRAG_REGION,
  WK_DRAG_REGION_EDGE,
  WK_DRAG_OVERVIEW_MOVE,
  WK_DRAG_OVERVIEW_SPAN,
  WK_DRAG_NAME_WIDTH,
  WK_DRAG_TRACK,
  WK_DRAG_TRACK_HEIGHT,
} WkDragKind;

typedef struct
{
  WkDragKind kind;
  WkDragKind becomes; /* what an undecided drag turns into */
  gboolean may_click;
  double x; /* where it began */
  double y;
  double dx;
  double dy;
  WkTime time; /* the end that stays put, of a region or of a span in the overview */
  WkPlace place;
  WkRange view; /* as they were when it began */
  double scroll;
  int name_width;
  gboolean is_free; /* a key is held that keeps edges from snapping */
  gboolean is_snapped;
  WkSnap snap;        /* of the edge that moves */
  WkTime free_time;   /* .time of a new region, had that not snapped */
  WkSelection region; /* shown while it is dragged, and selected when it is let go */
  WkItemId item;      /* the track that is moved or resized */
  gboolean on_top;
  int stretch;
} WkDrag;

struct _WkTimeline
{
  GtkWidget parent_instance;

  WkSession *session;
  WkSearch *search;
  WkTrackFilter *filter;
  double unfiltered_scroll;
  gboolean picked_while_filtered;
  int name_width;
  GMenuModel *chart_menu; /* only a Call Chart has one */
  gboolean offers_keeping;

  WkLayout *layout;
  WkLayout *replaced_layout; /* the preview's, until the whole trace's is ready */
  GCancellable *laying_out;
  gboolean reveal_when_laid_out;

  WkFrameWorker *worker;
  WkPainter *overlay_painter;
  WkScene *scene;
  WkScene *shown;
  GskRenderNode *picture;

  GtkAdjustment *adjustment;
  GtkWidget *scrollbar;
  GtkWidget *pinned_scrollbar;
  GtkWidget *menu;

  /* Motion. */
  WkRange view;
  double scroll;
  int pinned_scroll;
  gboolean easing_scroll; /* the adjustment is being set by us, not by the scrollbar */
  guint tick;
  gint64 last_tick;
  gint64 held_since[WK_N_MOTIONS]; /* monotonic microseconds, or 0 */
  WkRange pinch_view;

  /* The pointer. */
  gboolean has_pointer;
  double pointer_x;
  double pointer_y;
  WkHit hover; /* in .shown */
  PangoLayout *tip;
  gboolean tips_shown;
  gboolean tips_paused; /* until the pointer moves: a tip would cover a new selection's arrows */
  guint tip_timeout;
  const char *cursor;
  WkDrag drag;

  /* Where the keys have gone, or WK_NONE. A region's tracks reach from the anchor to the cursor. */
  WkItemId cursor_item;
  WkItemId anchor_item;

  WkItemId changed_item; /* the last that was moved or resized, and in which area */
  gboolean changed_on_top;
  guint revision; /* of the layout, when "rearranged" was last emitted */
  GArray *flags;  /* (element-type WkRect): where each note's was drawn */

  /* The selection. */
  GArray *arrows;
  WkFramePath *frame; /* or NULL */
  WkHit result; /* a row of a query's track, with a reference to its .trace; else that is NULL */

  GArray *path_pins; /* (element-type WkItemId): those that are pinned only for the path */
  gboolean shades_vsync;
  const WkLane *vsync; /* while it does, and the trace has one */
};

/* wk-timeline.c */
void wk_timeline_repaint (WkTimeline *self);

/* wk-timeline-layout.c */
void wk_timeline_follow_trace (WkTimeline *self);
void wk_timeline_forget_picture (WkTimeline *self);

/* wk-timeline-motion.c */
void wk_timeline_init_motion (WkTimeline *self);
void wk_timeline_animate (WkTimeline *self);
void wk_timeline_jump_to_view (WkTimeline *self, WkRange view);
void wk_timeline_ease_to_scroll (WkTimeline *self, double scroll);
void wk_timeline_ease_to_box (WkTimeline *self, WkBox box);

/* wk-timeline-filter.c */
void wk_timeline_apply_filter (WkTimeline *self);

/* wk-timeline-hover.c */
void wk_timeline_init_hover (WkTimeline *self);
void wk_timeline_update_hover (WkTimeline *self);

/* wk-timeline-keyboard.c */
void wk_timeline_init_keyboard (WkTimeline *self);
void wk_timeline_describe (WkTimeline *self);
void wk_timeline_snapshot_cursor (WkTimeline *self, GtkSnapshot *snapshot);

/* wk-timeline-nodes.c */
void wk_timeline_snapshot_overlay (WkTimeline *self, GtkSnapshot *snapshot);

/* wk-timeline-notes.c */
const WkNote *wk_timeline_note_at (const WkTimeline *self, double x, double y);
char *wk_timeline_dup_note_tip (const WkTimeline *self, const WkNote *note);

/* wk-timeline-tracks.c */
void wk_timeline_toggle_item_pinned (WkTimeline *self, WkItemId item);
void wk_timeline_toggle_item_expanded (WkTimeline *self, WkItemId item);
void
wk_timeline_change_item (WkTimeline *self, WkItemId item, gboolean on_top, WkTrackChange change);
gboolean wk_timeline_is_on_track_edge (const WkTimeline *self);
WkDragKind wk_timeline_begin_track_drag (WkTimeline *self, const WkHit *hit);
void wk_timeline_drag_height (WkTimeline *self, double dy);
void wk_timeline_drop_track (WkTimeline *self);
void wk_timeline_snapshot_track_drag (WkTimeline *self, GtkSnapshot *snapshot);

/* wk-timeline-drag.c */
void wk_timeline_init_drag (WkTimeline *self);
void wk_timeline_update_drag (WkTimeline *self);
gboolean wk_timeline_drags_region (const WkTimeline *self);
const char *wk_timeline_overview_cursor (const WkTimeline *self, double x);

/* wk-timeline-menu.c */
void wk_timeline_install_menu_actions (GtkWidgetClass *widget_class);
void wk_timeline_show_menu (WkTimeline *self, const WkHit *hit, double x, double y);

/* wk-timeline-path.c */
void wk_timeline_init_path (WkTimeline *self);
void wk_timeline_find_stages (WkTimeline *self);

/* wk-timeline-select.c */
void wk_timeline_init_selection (WkTimeline *self);
void wk_timeline_select_hit (WkTimeline *self, const WkHit *hit);
void wk_timeline_reveal_track (WkTimeline *self);

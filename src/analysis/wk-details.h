/* Everything that can be said about a selection, as titled sections of fields. All of it is
 * translated plain text, never markup, and it holds no pointer into the trace. */

#pragma once

#include "wk-runs.h"
#include "wk-selection.h"

/* Leads to @selection, or else to @time if that is not negative. */
typedef struct
{
  WkSelection selection; /* never a region */
  WkTime time;
} WkLink;

typedef enum
{
  WK_DETAIL_PLAIN,
  WK_DETAIL_CODE,    /* text from a file or a program */
  WK_DETAIL_WARNING, /* something is wrong or missing */
  WK_DETAIL_SHARE,   /* one part of its section's stacked bar */
} WkDetailStyle;

typedef struct
{
  char *label; /* empty if it goes on with the field above, or needs none */
  char *value;
  char *note; /* (nullable): a few words after the value */
  char *full; /* (nullable): the whole of a shortened value */
  WkLink link;
  WkDetailStyle style;
  double share; /* with WK_DETAIL_SHARE, from 0 to 1 */
  WkStateClass state_class;
} WkDetail;

typedef enum
{
  WK_SECTION_NARROW,
  WK_SECTION_ELASTIC, /* its values may be long, but it needs no room that others would have */
  WK_SECTION_WIDE,    /* its values are long */
} WkSectionWidth;

typedef struct
{
  char *title;
  GArray *fields; /* (element-type WkDetail); never empty */
  WkSectionWidth width;
} WkDetailSection;

typedef struct
{
  char *title;      /* its name */
  char *kind;       /* "Slice", "Thread state" */
  GArray *sections; /* (element-type WkDetailSection), the most telling first */
} WkDetails;

/* Reads the trace's file and adds up rows, so it belongs on a worker. Returns NULL if nothing is
 * selected or it was cancelled. */
WkDetails *wk_details_new (WkTrace *trace, const WkSelection *selection, GCancellable *cancellable);
void wk_details_free (WkDetails *details);

/* For the clipboard: a line for each field. */
char *wk_details_to_text (const WkDetails *details);

static inline gboolean
wk_link_is_set (const WkLink *link)
{
  return link->selection.kind != WK_SELECTION_NONE || link->time >= 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkDetails, wk_details_free)

/* Scans of both sides fill a tally for each name. Its size is fixed, so memory grows with the names
 * and not with the events. The judge then turns each pair of tallies into a row. */

#pragma once

#include <math.h>

#include "wk-compare.h"
#include "wk-id-map.h"
#include "wk-significance.h"

/* Each side is cut into so many equal parts, which show how steady a thing is. */
#define WK_N_PARTS 16

#define WK_COMPARE_CHECK_EVERY 65536

typedef struct
{
  WkFigures figures; /* without .mean and .deviation */
  WkAmount own;      /* the sum of the occurrences, less a slice's children */
  WkSeries durations;
  WkSeries logarithms;
  double parts[WK_N_PARTS];           /* occurrences, or a thread's time, in each */
  double part_logarithms[WK_N_PARTS]; /* of slices: the sum of the logarithms in each */
} WkTally;

typedef enum
{
  WK_TEST_NONE,
  WK_TEST_OCCURRENCES, /* their durations, and how many there are */
  WK_TEST_DURATIONS,   /* those alone */
  WK_TEST_TIME,        /* the time in each part */
  WK_TEST_SHARE,       /* .parts are of the frames, and count those that stand out */
} WkTest;

/* How many outermost slices an owner has in each part: the pace at which it was given work. */
typedef struct
{
  double parts[WK_N_SIDES][WK_N_PARTS];
} WkPace;

typedef struct
{
  WkTally sides[WK_N_SIDES];
  const WkPace *pace; /* of a slice's owner; else NULL */
  WkCompareTable table;
  WkTest test;
  WkTrackType type; /* of a slice's track */
  WkStemId process;
  WkStemId thread;
  WkStemId name;
  const char *title; /* static; or NULL for the name */
} WkEntry;

struct WkComparison
{
  WkCompareRequest request;
  WkStems *stems;
  GArray *tables[WK_N_COMPARE_TABLES]; /* (element-type WkChange) */
  gboolean has[WK_N_COMPARE_TABLES][WK_N_SIDES];
  gboolean has_type[WK_N_TRACK_TYPES][WK_N_SIDES];
};

/* Whether the other side has slices of @type, and @side did not record the kernel events for them.
 * Those are the tracks of CPUs and threads, but for sections. */
static inline gboolean
wk_comparison_lacks (const WkComparison *comparison, WkTrackType type, WkSide side)
{
  return type < WK_TRACK_PROCESS_LOAD && type != WK_TRACK_THREAD_SLICES &&
         comparison->has_type[type][!side] && !comparison->has_type[type][side];
}

/* Whose rows: a table, a process and a thread. */
typedef struct
{
  guint32 id;
  WkCompareTable table;
  WkStemId process;
  WkStemId thread;
} WkOwner;

typedef struct
{
  WkComparison *comparison;
  GCancellable *cancellable;
  GPtrArray *entries; /* (element-type WkEntry) */
  GHashTable *paces;  /* from an owner's id to its WkPace */
  WkIdMap owners;     /* from a process and a thread to a number */
  WkIdMap places;     /* from an owner's id and a name to a place in .entries */
} WkScan;

/* Whose a track is. What does not apply, or is not known, is WK_NONE or the empty stem. */
typedef struct
{
  WkUpid upid;
  WkStemId process;
  WkStemId thread;
} WkTrackNames;

WkTrackNames wk_compare_track_names (const WkCompareRequest *request,
                                     WkSide side,
                                     WkStems *stems,
                                     const WkTrack *track);

gboolean wk_compare_includes_startup (const WkCompareRequest *request,
                                      WkSide side,
                                      const WkStartup *startup);

/* What stands for it on the timeline, or WK_NONE. */
static inline WkRow
wk_startup_row (const WkStartup *startup)
{
  return startup->launch != WK_NONE ? startup->launch : startup->frame;
}

WkOwner wk_scan_owner (WkScan *scan, WkCompareTable table, WkStemId process, WkStemId thread);

/* Makes the entry if it is new. Entries never move. */
WkEntry *wk_scan_entry (WkScan *scan, const WkOwner *owner, WkStemId name, WkTest test);

/* The same, for a name that is not from the trace. */
WkEntry *wk_scan_fixed_entry (
    WkScan *scan, const WkOwner *owner, const char *id, const char *title, WkTest test);

static inline gboolean
wk_scan_must_stop (const WkScan *scan)
{
  return scan->entries->len > WK_COMPARE_MAX_ROWS || g_cancellable_is_cancelled (scan->cancellable);
}

/* Adds an occurrence. The microsecond keeps instants, and rounded timestamps, from looking huge on
 * the logarithmic scale. */
static inline void
wk_tally_add (WkTally *tally, WkRow row, WkTime own, WkTime total)
{
  if (tally->figures.count++ == 0 || own > tally->figures.longest)
    {
      tally->figures.longest = own;
      tally->figures.example = row;
    }
  tally->figures.total += total;
  tally->own += own;
  wk_series_add (&tally->durations, (double) own);
  wk_series_add (&tally->logarithms, log ((double) (own + WK_USEC)));
}

/* The rule for the names of slices. A method's number is part of its name. */
WkStemRule wk_compare_name_rule (const WkCompareRequest *request);

/* How many times longer the side after is; 1 where lengths mean nothing. */
double wk_compare_length_ratio (const WkCompareRequest *request);

/* The ratio of @after to @before, as far as @length_ratio can explain it. */
double wk_explained_ratio (double before, double after, double length_ratio);

/* Returns WK_N_COMPARE_TABLES for a track that wk_scan_threads () leaves out. */
WkCompareTable wk_compare_table_of (WkTrackType type);

void wk_scan_threads (WkScan *scan, WkSide side); /* slices and states */
void wk_scan_frames (WkScan *scan);
void wk_scan_startups (WkScan *scan, WkSide side);

/* Fills the comparison's tables, unsorted. */
void wk_judge_entries (WkScan *scan);

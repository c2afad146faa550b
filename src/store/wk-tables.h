/* The files of an index: one for each table, and a manifest of their sizes and checksums.
 * For the store and for those who write an index; readers use WkTrace. */

#pragma once

#include "wk-trace.h"

typedef enum
{
  WK_TABLE_SUMMARY,
  WK_TABLE_DATA,
  WK_TABLE_LANES,
  WK_TABLE_TRACKS,
  WK_TABLE_CPUS,
  WK_TABLE_THREADS,
  WK_TABLE_PROCESSES,
  WK_TABLE_EVENT_TYPES,
  WK_TABLE_FLOWS,
  WK_TABLE_FLOWS_BACKWARD,
  WK_TABLE_FRAMES,
  WK_TABLE_GAPS,
  WK_TABLE_GROUPS,
  WK_TABLE_SLICE_EXTRAS,
  WK_TABLE_TIMELINE_FRAMES,
  WK_TABLE_PROPERTIES,
  WK_TABLE_STARTUPS,
  WK_TABLE_METHODS,
  WK_TABLE_MATRIX_REPORTS,
  WK_TABLE_CALLSITES,
  WK_TABLE_PROFILES,
  WK_TABLE_SAMPLES,
  WK_TABLE_HEAP_CLASSES,
  WK_TABLE_DIGESTS,
  WK_TABLE_DIGEST_RUNS,
  WK_TABLE_STRING_ENTRIES,
  WK_TABLE_STRING_BYTES,
  WK_TABLE_BLOCKS,
  WK_TABLE_PACKED_BLOCKS,
  WK_TABLE_INTERNED, /* what a Perfetto trace's events refer to by number */
  WK_TABLE_INTERNED_BYTES,
  WK_TABLE_HEADS, /* this and the next are one for each WkStoreColumn */
  WK_TABLE_BODIES = WK_TABLE_HEADS + WK_N_STORE_COLUMNS,
  WK_TABLE_PYRAMID = WK_TABLE_BODIES + WK_N_STORE_COLUMNS, /* one for each level */

  WK_N_TABLES = WK_TABLE_PYRAMID + WK_PYRAMID_LEVELS
} WkTable;

/* An index's files are its tables, and then the manifest. */
#define WK_MANIFEST_FILE WK_N_TABLES
#define WK_N_INDEX_FILES (WK_MANIFEST_FILE + 1)

typedef struct
{
  guint64 sizes[WK_N_TABLES];
  guint64 checksums[WK_N_TABLES];
} WkManifest;

struct WkTraceFiles
{
  gatomicrefcount references;
  WkMapping tables[WK_N_TABLES];
  WkManifest manifest; /* of a trace that was opened from a folder */
  char *folder;        /* that folder, or NULL for a trace that was just written */
  char *path;
  int source_fd; /* where plain blocks are read again, or -1 */

  /* Made when first needed, by wk-threads.c. */
  WkUtid *threads_by_tid;
  guint32 *threads_by_process;
};

static inline const WkMapping *
wk_trace_table (const WkTrace *trace, WkTable table)
{
  return &trace->files->tables[table];
}

/* Returns the path of @table, or of WK_MANIFEST_FILE, in the index @folder. */
char *wk_table_path (const char *folder, WkTable table);

/* Returns a trace with no tables. Map them into its .files, then call wk_trace_bind ().
 * @source_fd is duplicated, and may be -1. */
WkTrace *wk_trace_new (const char *path, int source_fd);
void wk_trace_bind (WkTrace *trace);

/* Opens the index in @folder. Returns NULL if there is none, or if it is damaged. */
WkTrace *wk_trace_open (const char *folder, const char *path, int source_fd);

/* Reading a whole index at every opening would make large traces slow to open. So a stamp in its
 * folder records what its files were when it was last known to be sound. While no program has
 * touched them, and no power cut can have lost their pages, it need not be read again. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  guint64 files; /* wk_stamp_hash_files () */
  guint64 boot;  /* wk_stamp_boot () while the files may be only in memory, then WK_STAMP_ON_DISK */
  gint64 source_changed; /* WkFileState.changed of the trace's file */
  guint64 source_path;   /* a hash of where that was */
} WkStamp;

#define WK_STAMP_ON_DISK 0

/* Differs after each start of the computer. */
guint64 wk_stamp_boot (void);

/* Returns a hash of the inodes and times of the index in @folder. */
guint64 wk_stamp_hash_files (const char *folder);

/* The same, after setting the times back: a write within the clock's present tick then shows too.
 */
guint64 wk_stamp_prepare_files (const char *folder);

gboolean wk_stamp_read (WkStamp *stamp, const char *folder);
gboolean wk_stamp_write (const WkStamp *stamp, const char *folder);

/* Whether the index can be used without reading it. */
gboolean wk_stamp_vouches (const WkStamp *stamp, const char *folder);

/* Waits until the index is on the disk, and notes that in its stamp. If the disk loses any of it,
 * the stamp is removed, and so the index is built again. */
void wk_stamp_make_lasting (const char *folder, GCancellable *cancellable);

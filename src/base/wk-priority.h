/* Lets work in the background give way to the window, which a user waits for. */

#pragma once

#include <sys/resource.h>
#include <unistd.h>

typedef enum
{
  WK_PRIORITY_WORKER = 8,
  WK_PRIORITY_IDLE = 19,
} WkPriority;

/* It is the calling thread's for good, for the disk too, and threads that it starts inherit it. */
static inline void
wk_lower_priority (WkPriority priority)
{
  setpriority (PRIO_PROCESS, gettid (), priority);
}

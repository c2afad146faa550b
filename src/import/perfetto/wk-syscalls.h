/* What Linux calls its system calls, whose numbers differ by architecture. */

#pragma once

#include <glib.h>

/* 0 if it is not known. */
typedef guint32 WkArchitecture;

/* @machine is as "uname -m" prints it. */
WkArchitecture wk_architecture_of (const char *machine);

/* Returns a new string: "sys_read", or "sys_63" for a number that means nothing known. */
char *wk_syscall_name (WkArchitecture architecture, gint64 number);

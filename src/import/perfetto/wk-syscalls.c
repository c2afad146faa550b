#include "wk-syscalls.h"

#include <fnmatch.h>
#include <seccomp.h>

WkArchitecture
wk_architecture_of (const char *machine)
{
  if (g_str_has_prefix (machine, "armv"))
    return SCMP_ARCH_ARM;
  if (fnmatch ("i[3-6]86", machine, 0) == 0)
    return SCMP_ARCH_X86;
  return seccomp_arch_resolve_name (machine);
}

char *
wk_syscall_name (WkArchitecture architecture, gint64 number)
{
  /* To libseccomp, 0 is this computer's architecture, and negative numbers are its own. */
  g_autofree char *name = architecture != 0 && number >= 0 && number <= G_MAXINT
                              ? seccomp_syscall_resolve_num_arch (architecture, (int) number)
                              : NULL;

  return name != NULL ? g_strconcat ("sys_", name, NULL)
                      : g_strdup_printf ("sys_%" G_GINT64_FORMAT, number);
}

/* What the window and the command line both do first. */

#pragma once

/* Sets the locale, finds the translations, and makes a limit on the size of files an error of the
 * write, as a full disk is. Call it before any thread starts. */
void wk_program_init (void);

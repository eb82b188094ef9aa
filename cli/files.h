/* The files that come with the command. */
#ifndef DRYWARP_CLI_FILES_H
#define DRYWARP_CLI_FILES_H

/* Of two folders relative to the command's, the one that holds `file`; or NULL. */
const char *find_own_folder(const char *installed, const char *built, const char *file);

#endif

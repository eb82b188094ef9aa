/* GCC's demangler, from one of two libraries. libiberty's takes longer names. */
#ifndef DW_REPORT_DEMANGLER_H
#define DW_REPORT_DEMANGLER_H

/* For the caller to free. NULL on failure. */
char *dw_run_demangler(const char *mangled);

#endif

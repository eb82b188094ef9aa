/* formats.h for builds without Jansson. */
#include "json/formats.h"

#include <stdlib.h>

bool formats_available(void)
{
    fputs("drywarp: this build has no JSON and no SARIF; install Jansson (libjansson-dev), then "
          "configure and build again\n",
          stderr);
    return false;
}

const char *format_json(const report *all)
{
    (void)all;
    abort();
}

const char *format_sarif(const report *all)
{
    return format_json(all);
}

const char *read_json(const char *path, report *all)
{
    (void)path;
    return format_json(all);
}

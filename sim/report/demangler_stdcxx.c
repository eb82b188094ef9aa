/* demangler.h through libstdc++, which is opened at the first need. It takes 1024 characters. */
#include "report/demangler.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static char *(*demangler)(const char *name, char *buffer, size_t *length, int *status);

static void open_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_NOW);
    const void *function = library != NULL ? dlsym(library, "__cxa_demangle") : NULL;
    memcpy((void *)&demangler, (const void *)&function, sizeof function);
}

char *dw_run_demangler(const char *mangled)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, open_demangler);
    int status = 0;
    return demangler != NULL ? demangler(mangled, NULL, NULL, &status) : NULL;
}

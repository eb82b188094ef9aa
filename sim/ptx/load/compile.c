#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptx/load/program.h"

extern const char dw_prelude[];

void *dw_compile(const dw_text *code, dw_ptx_problem *problem)
{
    char folder[] = "/tmp/drywarp-XXXXXX";
    if (mkdtemp(folder) == NULL) {
        return dw_problem(problem, "cannot make a temporary folder");
    }
    const dw_phrase source = dw_phrase_of("%s/kernel.c", folder);
    const dw_phrase object = dw_phrase_of("%s/kernel.so", folder);
    FILE *file = fopen(source.text, "w");
    if (file == NULL || fputs(dw_prelude, file) < 0 || fputs(code->bytes, file) < 0 ||
        fclose(file) != 0) {
        return dw_problem(problem, "cannot write %s", source.text);
    }
    const char *words[] = {"cc",
                           "-std=gnu11",
                           "-O1",
                           "-w",
                           "-fPIC",
                           "-shared",
                           "-nostdlib",
                           "-g1",
                           "-fno-strict-aliasing",
                           "-fwrapv",
                           "-ffp-contract=off",
                           "-fno-math-errno",
                           "-o",
                           object.text,
                           source.text,
                           "-lgcc",
                           NULL};
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, words[0], NULL, NULL, (char **)words, environ) != 0 ||
        waitpid(child, &status, 0) < 0 || status != 0) {
        return dw_problem(problem, "cannot compile %s", source.text);
    }
    void *library = dlopen(object.text, RTLD_NOW);
    (void)unlink(source.text);
    (void)unlink(object.text);
    (void)rmdir(folder);
    return library != NULL ? library : dw_problem(problem, "%s", dlerror());
}

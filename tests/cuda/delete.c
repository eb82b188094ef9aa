/* delete_instruction FILE OPCODE N: takes the Nth instruction that begins with OPCODE, counted from
 * 1, out of the PTX in a text or an executable. The file keeps its length. A wait becomes a test
 * that always passes. Exit status 1 means that there is no such instruction. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static void blank(char *statement, const char *end)
{
    char predicate[64] = "";
    char line[128] = "";
    if (strncmp(statement, "mbarrier.try_wait", strlen("mbarrier.try_wait")) == 0 &&
        sscanf(statement, "%*s %63[^,]", predicate) == 1) {
        snprintf(line, sizeof line, "mov.pred %s, 1", predicate);
    } else {
        strcpy(line, "pmevent 0"); /* a guard may stand before it */
    }
    const size_t length = (size_t)(end - statement);
    memset(statement, ' ', length);
    memcpy(statement, line, strnlen(line, length));
}

int main(int argc, char **argv)
{
    const int file = argc == 4 ? open(argv[1], O_RDWR) : -1;
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0) {
        fputs("usage: delete_instruction FILE OPCODE N\n", stderr);
        return 2;
    }
    char *at = mmap(NULL, (size_t)facts.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    const char *end = at + facts.st_size;
    for (long left = strtol(argv[3], NULL, 10); at != MAP_FAILED; at++) {
        at = memmem(at, (size_t)(end - at), argv[2], strlen(argv[2]));
        const char *semicolon = at != NULL ? memchr(at, ';', (size_t)(end - at)) : NULL;
        if (semicolon == NULL) {
            break;
        }
        if (--left == 0) {
            blank(at, semicolon);
            return 0;
        }
    }
    return 1;
}

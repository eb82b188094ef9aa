/* delete_instruction FILE OPCODE N: takes the Nth instruction from the end that begins with OPCODE
 * out of the PTX in a text or an executable. The file keeps its length. A wait becomes a test that
 * always passes. */
#include <fcntl.h>
#include <stdbool.h>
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

/* Debug information has a copy of the PTX, whose lines end in NUL. */
static bool is_in_text(const char *at, size_t bytes)
{
    return memchr(at, '\n', strnlen(at, bytes)) != NULL;
}

int main(int argc, char **argv)
{
    const int file = argc == 4 ? open(argv[1], O_RDWR) : -1;
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0) {
        fputs("usage: delete_instruction FILE OPCODE N\n", stderr);
        return 2;
    }
    const size_t bytes = (size_t)facts.st_size;
    const size_t length = strlen(argv[2]);
    char *text = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    long left = strtol(argv[3], NULL, 10);
    for (size_t end = bytes; text != MAP_FAILED && end >= length; end--) {
        char *at = text + end - length;
        if (memcmp(at, argv[2], length) == 0 && is_in_text(at, bytes - end + length) &&
            --left == 0) {
            const char *semicolon = memchr(at, ';', bytes - end + length);
            blank(at, semicolon != NULL ? semicolon : at);
            return 0;
        }
    }
    fprintf(stderr, "delete_instruction: %s has no such instruction\n", argv[1]);
    return 1;
}

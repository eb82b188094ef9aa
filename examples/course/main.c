/* Runs the lesson that the build names in LESSON. */
#include "lesson.h"

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    void *data = calloc(1, LESSON.data_bytes);
    if (data == NULL) {
        perror("cannot allocate the lesson's data");
        return EXIT_FAILURE;
    }
    LESSON.prepare(data);
    const bool right = lesson_launch(&LESSON, dw_config(1, 1), data) == DW_OK && LESSON.check(data);
    free(data);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}

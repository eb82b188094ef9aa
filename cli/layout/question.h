/* The flags that ask about some of a layout's cells. These return an exit status. */
#ifndef DRYWARP_CLI_LAYOUT_QUESTION_H
#define DRYWARP_CLI_LAYOUT_QUESTION_H

#include "layout/view.h"

#define LAYOUT_INVOCATION "drywarp layout"

layout_question no_question(void);
void print_question_flags(void);

/* Takes the flag at `*words` with its value. Any other flag than a question's is an error. */
int take_question_flag(char ***words, layout_question *question);

/* Refuses numbers that the view's layouts do not have, and sets its `output`. */
int settle_question(layout_view *view);

#endif

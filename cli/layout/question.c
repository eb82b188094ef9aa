#include "layout/question.h"

#include "command.h"
#include "flags.h"
#include "layout/legend.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 7 }; /* so that none is NOT_ASKED */

typedef struct number_flag {
    const char *flag, *other_name;
    size_t field; /* of layout_question */
    size_t limit; /* of dw_layout */
    const char *plural;
    const char *help;
} number_flag;

#define FIELDS(field, limit) offsetof(layout_question, field), offsetof(dw_layout, limit)

static const number_flag number_flags[] = {
    {"lane", "thread", FIELDS(lane, lanes), "lanes", "what this lane holds; 0 to 127 for wgmma"},
    {"register", "reg", FIELDS(reg, registers), "registers", "what this register holds"},
    {"element", "element", FIELDS(element, elements), "elements",
     "where this element lies, by the ISA's number: 5 or a5"},
    {"row", "row", FIELDS(row, rows), "rows", "who holds this row; B's rows are k"},
    {"col", "column", FIELDS(col, cols), "columns", "who holds this column"},
    {"product", "product", FIELDS(product, products), "products",
     "only this one of m8n8k4's four products"},
    {"offset", "offset", FIELDS(offset, bytes), "byte offsets",
     "what this byte of shared memory holds"},
    {0}};

static uint32_t number_at(const void *record, size_t offset)
{
    uint32_t number = 0;
    memcpy(&number, (const char *)record + offset, sizeof number);
    return number;
}

layout_question no_question(void)
{
    return (layout_question){NOT_ASKED, NOT_ASKED, NOT_ASKED, NOT_ASKED, NOT_ASKED,
                             NOT_ASKED, NOT_ASKED, false,     '\0'};
}

void print_question_flags(void)
{
    for (const number_flag *each = number_flags; each->flag; each++)
        print_flag(label_of("--%s N", each->flag).text, each->help);
    print_flag("--inputs", "which lanes' inputs make the one cell of D that the others pick");
}

static int take_number(char ***words, const number_flag *flag, layout_question *question)
{
    const char *text = take_value(words, LAYOUT_INVOCATION);
    if (!text)
        return EXIT_USAGE;
    const bool has_letter =
        flag->field == offsetof(layout_question, element) && strspn(text, "abcdeABCDE") == 1;
    const bool is_hex = strncmp(text, "0x", 2) == 0;
    const char *digits = is_hex ? text + 2 : text + has_letter;
    const size_t length = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    if (length == 0 || length > MOST_DIGITS || digits[length] != '\0')
        return usage_error(LAYOUT_INVOCATION, "--%s is '%s', but must be a small whole number",
                           flag->flag, text);
    const uint32_t number = (uint32_t)strtoul(digits, NULL, is_hex ? 16 : 10);
    memcpy((char *)question + flag->field, &number, sizeof number);
    if (has_letter)
        question->letter = (char)toupper((unsigned char)*text);
    return EXIT_SUCCESS;
}

int take_question_flag(char ***words, layout_question *question)
{
    if (strcmp(**words, "--inputs") == 0) {
        question->inputs = true;
        (*words)++;
        return EXIT_SUCCESS;
    }
    for (const number_flag *each = number_flags; each->flag; each++)
        if (is_flag(**words, each->flag) || is_flag(**words, each->other_name))
            return take_number(words, each, question);
    return usage_error(LAYOUT_INVOCATION, "there is no option '%s'", **words);
}

static int check_number(const layout_view *view, const number_flag *flag)
{
    const dw_layout *shown[MOST_OPERANDS] = {view->layout};
    const size_t count = view->question.inputs ? 1 : shown_operands(view, shown);
    const uint32_t asked = number_at(&view->question, flag->field);
    uint32_t limit = 0;
    for (size_t i = 0; i < count; i++)
        if (number_at(shown[i], flag->limit) > limit)
            limit = number_at(shown[i], flag->limit);
    if (asked == NOT_ASKED || asked < limit)
        return EXIT_SUCCESS;
    const bool names_operand = count == 1 && view->layout->k != 0;
    const label subject = names_operand
                              ? label_of("%s of %s", view->layout->operand, view->layout->form)
                              : label_of("%s", view->layout->form);
    if (limit == 0)
        return usage_error(LAYOUT_INVOCATION, "%s lies in %s, and has no %s", subject.text,
                           view->layout->lanes != 0 ? "registers" : "shared memory", flag->plural);
    return usage_error(LAYOUT_INVOCATION, "--%s is %u, but %s has %s 0 to %u", flag->flag, asked,
                       subject.text, flag->plural, limit - 1);
}

static int find_output(layout_view *view)
{
    size_t index = 0;
    const dw_layout_entry *output = next_picked(view, view->d, &index);
    if (!output || next_picked(view, view->d, &index))
        return usage_error(LAYOUT_INVOCATION,
                           "--inputs needs one cell of D: give %s--row and --col, or --lane and "
                           "--element",
                           view->d->products > 1 ? "--product, " : "");
    view->output = output;
    return EXIT_SUCCESS;
}

/* An element's letter chooses its operand, or must fit the one that was named. */
static int follow_letter(layout_view *view)
{
    const char letter = view->question.letter;
    if (!view->a || letter == '\0' || letter == 'E')
        return EXIT_SUCCESS;
    const dw_layout *meant = letter == 'A' ? view->a : letter == 'B' ? view->b : view->d;
    /* The ISA also calls D's elements c0 and so on. */
    if (letter == 'C' && !view->question.inputs && (view->whole_form || view->layout != view->d))
        meant = view->c;
    if (!view->whole_form && view->layout != meant)
        return usage_error(LAYOUT_INVOCATION, "--element names one of %c, but the operand is %s",
                           letter, view->layout->operand);
    view->layout = meant;
    view->whole_form = false;
    return EXIT_SUCCESS;
}

int settle_question(layout_view *view)
{
    if (follow_letter(view) != EXIT_SUCCESS)
        return EXIT_USAGE;
    if (view->question.inputs && view->layout != view->d)
        return usage_error(LAYOUT_INVOCATION, "--inputs is for operand D of an mma or wgmma");
    for (const number_flag *each = number_flags; each->flag; each++)
        if (check_number(view, each) != EXIT_SUCCESS)
            return EXIT_USAGE;
    return view->question.inputs ? find_output(view) : EXIT_SUCCESS;
}

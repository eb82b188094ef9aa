#include "options/rules.h"

#include "options/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BLANKS " \t\r\n\f\v"
#define ANY_KIND DW_KIND_COUNT

struct dw_rule {
    dw_rule *next;
    dw_kind kind;
    uint32_t line;
    char file[]; /* empty for anywhere */
};

typedef struct complaint {
    char text[256];
} complaint;

static char *trimmed(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

/* Evens out what word processors, web pages and Windows do to a rule. */
static char *tidied(char *text)
{
    static const char no_break_space[] = "\xc2\xa0";
    for (char *at = strstr(text, no_break_space); at; at = strstr(at, no_break_space))
        memset(at, ' ', strlen(no_break_space));
    for (char *at = strchr(text, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    return trimmed(text);
}

/* `rule` is the whole of which `text` was to be the kind. */
static bool parse_kind(const char *text, const char *rule, dw_kind *kind, complaint *problem)
{
    if (dw_kind_parse(text, kind))
        return true;
    if (strpbrk(text, "./"))
        snprintf(problem->text, sizeof problem->text,
                 "'%s' is no rule; write KIND, FILE:LINE or KIND:FILE:LINE", rule);
    else
        dw_kind_explain(text, problem->text, sizeof problem->text);
    return false;
}

/* Takes a leading kind off `*place`, if there is one. A blank may end a kind, but may also be in
 * a file's name. */
static const char *take_kind(char **place)
{
    char *end = strchr(*place, ':');
    if (!end) {
        end = *place + strcspn(*place, BLANKS);
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)(end - *place), *place);
        if (strpbrk(word, "./") || !dw_kind_is_mistyped(word))
            return NULL;
    }
    char *name = *place;
    *place = trimmed(*end != '\0' ? end + 1 : end);
    *end = '\0';
    return trimmed(name);
}

static bool add(dw_rules *rules, dw_kind kind, const char *file, uint32_t line, complaint *problem)
{
    const size_t size = strlen(file) + 1;
    dw_rule *rule = malloc(sizeof *rule + size);
    if (!rule) {
        snprintf(problem->text, sizeof problem->text, "out of memory");
        return false;
    }
    *rule = (dw_rule){rules->first, kind, line};
    memcpy(rule->file, file, size);
    rules->first = rule;
    return true;
}

static bool parse_rule(dw_rules *rules, char *text, complaint *problem)
{
    char rule[128];
    snprintf(rule, sizeof rule, "%s", text);
    dw_kind kind = ANY_KIND;
    char *colon = strrchr(text, ':');
    if (!colon)
        return *text == '\0' ||
               (parse_kind(text, rule, &kind, problem) && add(rules, kind, "", 0, problem));
    *colon = '\0';
    const char *number = trimmed(colon + 1);
    char *file = trimmed(text);
    const char *name = take_kind(&file);
    uint64_t line = 0;
    if (!dw_parse_decimal(number, strlen(number), &line) || line == 0 || line > UINT32_MAX ||
        *file == '\0') {
        snprintf(problem->text, sizeof problem->text,
                 "'%s' must end in FILE:LINE, with a line number from 1", rule);
        return false;
    }
    return (!name || parse_kind(name, rule, &kind, problem)) &&
           add(rules, kind, file, (uint32_t)line, problem);
}

static bool load_list(dw_rules *rules, const char *list, char *error, size_t error_size)
{
    complaint problem = {"out of memory"};
    char *copy = strdup(list);
    bool good = copy != NULL;
    for (char *rest = copy; good && rest;)
        good = parse_rule(rules, tidied(strsep(&rest, ",")), &problem);
    free(copy);
    if (!good)
        snprintf(error, error_size, "--suppress: %s", problem.text);
    return good;
}

static bool parse_line(dw_rules *rules, char *line, size_t length, complaint *problem)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strlen(line) != length) {
        snprintf(problem->text, sizeof problem->text, "this is not UTF-8 text; save it as that");
        return false;
    }
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    bool good = true;
    while (good && line) {
        char *rule = strsep(&line, "\r");
        rule[strcspn(rule, "#")] = '\0';
        good = parse_rule(rules, tidied(rule), problem);
    }
    return good;
}

/* Each launch reads the file anew, and a pipe would be empty the second time. */
static bool is_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

static bool load_file(dw_rules *rules, const char *path, char *error, size_t error_size)
{
    if (is_pipe(path)) {
        snprintf(error, error_size, "the suppressions in '%s' must be a file, not a pipe", path);
        return false;
    }
    FILE *file = fopen(path, "re");
    bool good = file != NULL;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    for (size_t number = 1; good && (length = getline(&line, &capacity, file)) >= 0; number++) {
        complaint problem;
        good = parse_line(rules, line, (size_t)length, &problem);
        if (!good)
            snprintf(error, error_size, "%s:%zu: %s", path, number, problem.text);
    }
    if (!file || (good && !feof(file))) {
        snprintf(error, error_size, "cannot read the suppressions in '%s': %s", path,
                 strerror(errno));
        good = false;
    }
    free(line);
    if (file)
        fclose(file);
    return good;
}

bool dw_rules_load(dw_rules *rules, const dw_launch_config *config, char *error, size_t error_size)
{
    *rules = (dw_rules){NULL};
    if ((!config->suppress || load_list(rules, config->suppress, error, error_size)) &&
        (!config->suppressions || load_file(rules, config->suppressions, error, error_size)))
        return true;
    dw_rules_release(rules);
    return false;
}

void dw_rules_release(dw_rules *rules)
{
    while (rules->first) {
        dw_rule *rule = rules->first;
        rules->first = rule->next;
        free(rule);
    }
}

bool dw_path_ends_with(const char *path, const char *tail)
{
    const size_t length = strlen(path);
    const size_t tail_length = strlen(tail);
    return length >= tail_length && strcmp(path + length - tail_length, tail) == 0 &&
           (length == tail_length || path[length - tail_length - 1] == '/');
}

const char *dw_path_without_dots(const char *path)
{
    while (strncmp(path, "./", 2) == 0 || strncmp(path, "../", 3) == 0)
        path = strchr(path, '/') + 1;
    return path;
}

/* Either may be the shorter: the build decides how much of a path a finding has. */
static bool is_same_file(const char *one, const char *other)
{
    one = dw_path_without_dots(one);
    other = dw_path_without_dots(other);
    return dw_path_ends_with(one, other) || dw_path_ends_with(other, one);
}

bool dw_rules_match(const dw_rules *rules, dw_kind kind, const char *file, uint32_t line)
{
    for (const dw_rule *rule = rules->first; rule; rule = rule->next)
        if ((rule->kind == ANY_KIND || rule->kind == kind) &&
            (rule->file[0] == '\0' || (rule->line == line && is_same_file(rule->file, file))))
            return true;
    return false;
}

/* The table of options. One row gives an option its flag, its variable, its field in
 * dw_launch_config, its parsing, its help and its place in a replay command. */
#ifndef DRYWARP_OPTIONS_TABLE_H
#define DRYWARP_OPTIONS_TABLE_H

#include <drywarp/host.h>

typedef enum dw_option_kind {
    DW_OPTION_NUMBER,
    DW_OPTION_SWITCH, /* its flag takes no value; its variable is 0 or 1 */
    DW_OPTION_ARCH,
    DW_OPTION_COLOR,
    DW_OPTION_SHARD, /* I/N; its field is the pair `shard` and `shards` */
    DW_OPTION_FILE,  /* from here on the value is text */
    DW_OPTION_DIRECTORY,
    DW_OPTION_RULES, /* from here on, a list that each flag adds to */
    DW_OPTION_PATTERNS
} dw_option_kind;

typedef enum dw_option_replay {
    DW_REPLAY_IF_CHANGED,
    DW_REPLAY_ALWAYS,
    DW_REPLAY_IF_SEARCHING, /* if changed, unless a replay file takes the search's place */
    DW_REPLAY_NEVER         /* the outcome does not depend on it */
} dw_option_replay;

typedef struct dw_option_field {
    const char *name;
    size_t offset;
    size_t size; /* 4 or 8; 0 for an option that belongs to the terminal, and has no field */
} dw_option_field;

typedef struct dw_option {
    const char *flag; /* without the dashes */
    const char *variable;
    dw_option_field field;
    dw_option_kind kind;
    dw_option_replay replay;
    uint64_t preset;    /* what zero stands for; 0 if that depends on the machine */
    uint64_t low, high; /* a number's range, zero aside */
    bool narrows;       /* it leaves out part of the program, and reports list it only if set */
    const char *help;
} dw_option;

extern const dw_option dw_options[];
extern const size_t dw_option_count;

/* Room for any value as text. */
enum { DW_OPTION_TEXT_SIZE = 24 };

enum { DW_MOST_SHARDS = 1000000 };

/* As a number, a shard is the pair of its part and the count of parts. */
#define DW_SHARD(part, parts) ((uint64_t)(parts) << 32 | (part))

static inline bool dw_option_is_text(const dw_option *option)
{
    return option->kind >= DW_OPTION_FILE;
}

/* NULL stands for no text. */
const char *dw_option_get_text(const dw_option *option, const dw_launch_config *config);
void dw_option_set_text(const dw_option *option, dw_launch_config *config, const char *text);

uint64_t dw_option_get(const dw_option *option, const dw_launch_config *config);
void dw_option_set(const dw_option *option, dw_launch_config *config, uint64_t value);

/* The option's text in the environment; NULL if it is unset or empty. */
const char *dw_option_from_environment(const dw_option *option);

bool dw_option_allows(const dw_option *option, uint64_t value);

/* False unless `text` spells a value that the option allows. */
bool dw_option_parse(const dw_option *option, const char *text, uint64_t *value);

void dw_option_format(const dw_option *option, uint64_t value, char text[DW_OPTION_TEXT_SIZE]);

/* The option's value in `config`, of whatever kind; NULL for no text. It may be in `room`. */
const char *dw_option_spell(const dw_option *option, const dw_launch_config *config,
                            char room[DW_OPTION_TEXT_SIZE]);

/* Says that `text` is no value for the option, and what would be. The place where it was given
 * is `prefix` followed by `name`. */
void dw_option_explain(const dw_option *option, const char *prefix, const char *name,
                       const char *text, char *error, size_t error_size);

#endif

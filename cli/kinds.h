/* What each kind of finding means, from the files in kinds/, which the build embeds.
 *
 * A file holds a one-line summary, a blank line and a paragraph. Then come the lines `host:` and
 * `kernel:`, each followed by statements: those before the launch, and the kernel's body. A
 * statement's line starts with `-` if only the faulty example has it, `+` if only the fixed one
 * has, and otherwise with a space. */
#ifndef DRYWARP_CLI_KINDS_H
#define DRYWARP_CLI_KINDS_H

typedef struct kind_file {
    const char *kind;
    const char *text;
} kind_file;

/* Ends with a NULL kind. */
extern const kind_file kind_files[];

typedef struct explanation {
    const char *summary;
    const char *meaning;
    const char *host; /* marked lines, each with its newline */
    const char *kernel;
} explanation;

/* NULL for a kind that this release does not know. */
const explanation *explanation_of(const char *kind);

#endif

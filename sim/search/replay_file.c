#include "search/replay_file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/translated.h"
#include "options/files.h"

#define MAGIC "drywarp-replay"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define SPACES " \t\r\n"

enum { VERSION = 1, SHAPE_NUMBERS = 9, MOST_WORDS = SHAPE_NUMBERS + 1 };

static void shape_of(const dw_run *run, uint64_t shape[SHAPE_NUMBERS])
{
    const dw_dim3 dims[] = {run->config.grid, run->config.block, run->config.cluster};
    for (size_t i = 0; i < 3; i++) {
        shape[3 * i] = dims[i].x;
        shape[3 * i + 1] = dims[i].y;
        shape[3 * i + 2] = dims[i].z;
    }
    shape[2] *= run->cluster_count / run->pe_clusters; /* PEs count as layers of the grid */
}

static uint64_t digest_of(const char *text)
{
    uint64_t digest = 0;
    for (; *text != '\0'; text++) {
        digest = dw_mix(digest + (uint8_t)*text);
    }
    return digest;
}

/* One word that fits in a line and in a file's name, however long the kernel's symbol is. */
static const char *name_of(const dw_kernel *kernel, dw_phrase *room)
{
    enum { MOST_KEPT = 80 };
    const char *symbol = dw_kernel_symbol(kernel);
    if (dw_translation_of(kernel) == NULL || strlen(symbol) <= MOST_KEPT) {
        return symbol;
    }
    *room = dw_phrase_of("%.*s-%016" PRIx64, MOST_KEPT, symbol, digest_of(symbol));
    return room->text;
}

typedef struct mover {
    const char *keyword;
    uint32_t first; /* of its actors; the next mover's is the limit */
} mover;

static const mover movers[] = {{"thread", 0},
                               {"delivery", DW_DELIVERIES},
                               {"landing", DW_LANDINGS},
                               {NULL, 1 << DW_MOVER_BITS}};

static void compose(dw_text *text, const dw_run *run, const dw_script *script)
{
    uint64_t shape[SHAPE_NUMBERS];
    shape_of(run, shape);
    dw_phrase room;
    dw_text_append(text, MAGIC " %d\nkernel %s\nshape", VERSION, name_of(run->kernel, &room));
    for (size_t i = 0; i < SHAPE_NUMBERS; i++) {
        dw_text_append(text, " %" PRIu64, shape[i]);
    }
    dw_text_append(text, "\nseed %" PRIu64 "\nsplit-warps %d\nvary-leader %d\n",
                   script->setting.seed, script->setting.splits_warps,
                   script->setting.varies_leader);
    for (size_t i = 0; i < script->count; i++) {
        const dw_turn *turn = &script->turns[i];
        const uint64_t within = turn->actor % (1 << DW_MOVER_BITS);
        const mover *kind = movers;
        while (within >= kind[1].first) {
            kind++;
        }
        dw_text_append(text, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", kind->keyword,
                       turn->actor >> DW_MOVER_BITS, within - kind->first, turn->moves);
    }
    dw_text_append(text, "end\n");
}

bool dw_write_replay(const dw_run *run, const dw_script *script, dw_text *path, dw_text *problem)
{
    dw_text contents = {0};
    compose(&contents, run, script);
    /* Named by its contents, so that shards and repeated runs neither clash nor pile up. */
    const uint64_t digest = digest_of(dw_text_string(&contents));
    dw_phrase room;
    const char *directory = run->config.replay_dir;
    if (directory != NULL) {
        (void)mkdir(directory, S_IRWXU | S_IRWXG | S_IRWXO);
        dw_text_append(path, "%s/", directory);
    }
    dw_text_append(path, "drywarp-%.100s-%08" PRIx32 ".replay", name_of(run->kernel, &room),
                   (uint32_t)digest);
    errno = ENOMEM;
    const bool written = !contents.truncated && !path->truncated && !script->incomplete &&
                         dw_write_whole(path->bytes, contents.bytes, contents.length);
    if (!written) {
        dw_text_append(problem, "cannot write %s: %s", dw_text_string(path), strerror(errno));
        dw_text_release(path);
    }
    dw_text_release(&contents);
    return written;
}

typedef struct reader {
    const dw_run *run;
    dw_script *script;
    uint32_t fields; /* how many of the header's lines have been read */
    bool foreign;
    bool ended;
} reader;

typedef struct line {
    size_t count;
    const char *words[MOST_WORDS + 1];
    uint64_t numbers[MOST_WORDS];
    size_t numeric; /* how many words after the first are numbers */
} line;

static line split(char *text)
{
    line parsed = {0};
    char *rest = NULL;
    for (char *word = strtok_r(text, SPACES, &rest); word != NULL && parsed.count <= MOST_WORDS;
         word = strtok_r(NULL, SPACES, &rest)) {
        char *end = NULL;
        errno = 0;
        const uint64_t number = strtoull(word, &end, 10);
        if (parsed.count > 0 && isdigit((unsigned char)*word) && *end == '\0' && errno == 0) {
            parsed.numbers[parsed.numeric++] = number;
        }
        parsed.words[parsed.count++] = word;
    }
    return parsed;
}

static bool is(const line *parsed, const char *keyword, size_t numbers)
{
    return strcmp(parsed->words[0], keyword) == 0 && parsed->count == numbers + 1 &&
           parsed->numeric == numbers;
}

/* These return NULL, or what the line should have been. */

static const char *read_header(reader *state, const line *parsed)
{
    dw_setting *setting = &state->script->setting;
    const uint64_t first = parsed->numbers[0];
    uint64_t shape[SHAPE_NUMBERS];
    dw_phrase room;
    switch (state->fields++) {
    case 0:
        if (!is(parsed, MAGIC, 1)) {
            return "`" MAGIC " 1`; this is not a replay file";
        }
        return first == VERSION ? NULL : "version 1; this file is from a later release";
    case 1:
        state->foreign =
            parsed->count == 2 && strcmp(parsed->words[1], name_of(state->run->kernel, &room)) != 0;
        return parsed->count == 2 && strcmp(parsed->words[0], "kernel") == 0 ? NULL
                                                                             : "`kernel NAME`";
    case 2:
        shape_of(state->run, shape);
        state->foreign |= memcmp(shape, parsed->numbers, sizeof shape) != 0;
        return is(parsed, "shape", SHAPE_NUMBERS) ? NULL : "`shape` and nine numbers";
    case 3: setting->seed = first; return is(parsed, "seed", 1) ? NULL : "`seed N`";
    case 4:
        setting->splits_warps = first != 0;
        return is(parsed, "split-warps", 1) && first <= 1 ? NULL : "`split-warps` and 0 or 1";
    default:
        setting->varies_leader = first != 0;
        return is(parsed, "vary-leader", 1) && first <= 1 ? NULL : "`vary-leader` and 0 or 1";
    }
}

static const char *read_line(reader *state, const line *parsed)
{
    enum { HEADER_LINES = 6 };
    if (state->ended) {
        return "nothing after `end`";
    }
    if (state->fields < HEADER_LINES) {
        return read_header(state, parsed);
    }
    state->ended = is(parsed, "end", 0);
    const mover *kind = movers;
    while (kind->keyword != NULL && !is(parsed, kind->keyword, 3)) {
        kind++;
    }
    if (kind->keyword == NULL) {
        return state->ended ? NULL
                            : "`thread`, `landing` or `delivery` and three numbers, or `end`";
    }
    const uint64_t *numbers = parsed->numbers;
    if (!state->foreign && (numbers[0] >= state->run->cluster_count ||
                            numbers[1] >= (kind == movers ? dw_cluster_threads(state->run)
                                                          : kind[1].first - kind->first))) {
        return "a cluster and a thread of this launch";
    }
    dw_script_append(
        state->script,
        (dw_turn){numbers[0] << DW_MOVER_BITS | kind->first | numbers[1], numbers[2], DW_NOWHERE});
    return NULL;
}

static void read_lines(reader *state, FILE *file, dw_text *problem)
{
    const char *path = state->run->config.replay;
    char text[1024];
    for (size_t number = 1; problem->length == 0 && fgets(text, sizeof text, file) != NULL;
         number++) {
        const size_t skipped = number == 1 && strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
        const line parsed = split(text + skipped);
        const char *expected =
            parsed.count > 0 && parsed.words[0][0] != '#' ? read_line(state, &parsed) : NULL;
        if (expected != NULL) {
            dw_text_append(problem, "replay file %s, line %zu: expected %s", path, number,
                           expected);
        }
    }
    if (problem->length == 0 && (ferror(file) || state->script->incomplete)) {
        dw_text_append(problem, "cannot read replay file %s: %s", path, strerror(errno));
    } else if (problem->length == 0 && !state->ended) {
        dw_text_append(problem, "replay file %s is cut short: it has no `end` line", path);
    }
}

dw_replay_status dw_read_replay(const dw_run *run, dw_script *script, dw_text *problem)
{
    FILE *file = fopen(run->config.replay, "re");
    if (file == NULL) {
        dw_text_append(problem, "cannot read replay file %s: %s", run->config.replay,
                       strerror(errno));
        return DW_REPLAY_UNREADABLE;
    }
    reader state = {.run = run, .script = script};
    read_lines(&state, file, problem);
    (void)fclose(file);
    return problem->length > 0 || problem->truncated ? DW_REPLAY_UNREADABLE
           : state.foreign                           ? DW_REPLAY_IS_FOR_ANOTHER_LAUNCH
                                                     : DW_REPLAY_READ;
}

/* Which tensor maps can be built. On a GPU the verdict is the driver's own. */
#include <fcntl.h>
#include <unistd.h>

#include "tensor_trials.h"

enum { CONFIGS = 2048 };

/* Returns what stderr was. Each refusal prints an error, and there are thousands. */
static int mute_stderr(void)
{
    const int original = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY);
    if (original >= 0 && nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
    }
    if (nowhere >= 0) {
        close(nowhere);
    }
    return original;
}

CASE_BULK(tensor_map_verdicts, 10, 2)
{
    uint32_t *inputs = case_words(test, (size_t)CONFIGS * CONFIG_WORDS);
    uint32_t *verdicts = case_words(test, CONFIGS);
    const int original = mute_stderr();
    for (size_t i = 0; i < CONFIGS; i++) {
        const dw_tensor_map_config config = tensor_draw_doubtful_config(test);
        dw_tensor_map map;
        tensor_list_config(&inputs[i * CONFIG_WORDS], &config);
        verdicts[i] = dw_tensor_map_encode_tiled(&map, &config);
    }
    if (original >= 0) {
        dup2(original, STDERR_FILENO);
        close(original);
    }
    const case_table table = {"statuses", CONFIGS, 0, CONFIG_WORDS, 1, false, inputs, verdicts};
    case_report(test, &table);
}

#include "keep.h"

#include "fuzz/run.h"
#include "runner/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *case_name(uint64_t seed, uint64_t number)
{
    return format_text("fuzz_%" PRIu64 "_%" PRIu64, seed, number);
}

#define IDENTIFIER(name, text) "FUZZ_" #name,

void print_case(FILE *out, const char *name, const fuzz_program *program)
{
    static const char *const ops[] = {FUZZ_OPS(IDENTIFIER)};
    const fuzz_setting *setting = &program->setting;
    fprintf(out,
            "#include \"fuzz/run.h\"\n\nCASE(%s)\n{\n"
            "    static const fuzz_setting setting = {\n"
            "        .ctas = %u, .warps = %u, .seed = %#x, .tame = %u, .polls = %u};\n"
            "    static const fuzz_instruction code[] = {\n"
            "        /* op, form, warps, lanes, a, b, c, d */\n",
            name, setting->ctas, setting->warps, setting->seed, setting->tame, setting->polls);
    for (const fuzz_instruction *in = program->code; in < program->code + program->length; in++) {
        fprintf(out, "        {%s, %u, %#x, %#x, %#x, %#x, %#x, %#x},\n", ops[in->op], in->form,
                in->warps, in->lanes, in->a, in->b, in->c, in->d);
    }
    fputs("    };\n    fuzz_report_listing(test, &setting, code, CASE_LENGTH(code));\n}\n", out);
}

static bool keep_source(const char *folder, const char *name, const fuzz_program *program)
{
    char *path = format_text("%s/%s.c", folder, name);
    FILE *file = mkdir(folder, 0777) == 0 || errno == EEXIST ? fopen(path, "w") : NULL;
    if (file != NULL) {
        print_case(file, name, program);
    }
    const bool is_written = file != NULL && fclose(file) == 0;
    if (!is_written) {
        fprintf(stderr, "difftest: cannot write %s: %s\n", path, strerror(errno));
        remove(path);
    }
    free(path);
    return is_written;
}

static bool keep_recording(const char *folder, const char *name, const trial *failed,
                           const judge_identity *gpu)
{
    const recording_origin origin = {name, gpu->gpu, gpu->driver, gpu->nvcc, gpu->target, 1};
    char *path = recording_path(folder, name);
    recording_writer *writer = recording_start(path, &origin);
    free(path);
    if (writer == NULL) {
        return false;
    }
    uint32_t input = 0;
    const case_table table = fuzz_table(&failed->program, 1, &failed->on_gpu, &input);
    recording_add(writer, 0, &table, SIZE_MAX);
    return recording_finish(writer, true);
}

bool keep_case(const char *folder, const char *name, const trial *failed, const judge_identity *gpu)
{
    return keep_source(folder, name, &failed->program) &&
           (!failed->has_gpu_result || keep_recording(folder, name, failed, gpu));
}

/* Compiling and the cache. Each test has a folder of its own, and a compiler that counts its runs
 * there. */
#include "harness/ptx.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENTRIES "cache/drywarp-kernel-*"
#define WORKSHOPS "*/drywarp-build-*"
#define COMPILE "exec cc \"$@\""
#define FIND_OUTPUT "for word; do [ \"$last\" = -o ] && out=$word; last=$word; done\n"

enum { OPEN_FOLDERS = 8 };

static char home[PATH_MAX];

static void set_to_path(const char *variable, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", home, name);
    setenv(variable, path, 1);
}

static void use_compiler(const char *script)
{
    const int file = open("compiler", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU);
    assert_true(dprintf(file, "#!/bin/sh\nprintf x >>runs\n%s\n", script) > 0);
    close(file);
    set_to_path("DRYWARP_CC", "compiler");
}

static int enter_home(void **state)
{
    (void)state;
    strcpy(home, "/tmp/drywarp-test-XXXXXX");
    if (mkdtemp(home) == NULL || chdir(home) != 0 || mkdir("tmp", S_IRWXU) != 0) {
        return -1;
    }
    use_compiler(COMPILE);
    set_to_path("DRYWARP_CACHE_DIR", "cache");
    set_to_path("TMPDIR", "tmp");
    return 0;
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_home(void **state)
{
    (void)state;
    return nftw(home, remove_file, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static struct stat status_of(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status;
}

static off_t runs(void)
{
    return status_of("runs").st_size;
}

/* Gives the first match too, unless `first` is NULL. */
static size_t count_files(const char *pattern, char *first)
{
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (count > 0 && first != NULL) {
        snprintf(first, PATH_MAX, "%s", found.gl_pathv[0]);
    }
    globfree(&found);
    return count;
}

/* Whether a kernel that stores `value` does so. */
static bool runs_storing(uint32_t value)
{
    char text[1024];
    snprintf(text, sizeof text, "%s%u%s",
             ".entry k(.param .u64 in, .param .u64 out) {\n"
             ".reg .b64 %a; ld.param.u64 %a, [out]; st.global.u32 [%a], ",
             value, "; }");
    uint32_t stored = 0;
    return ptx_launch(&(ptx_run){.text = text}, &stored, sizeof stored) == DW_OK && stored == value;
}

static void assert_runs(uint32_t value, off_t compilations_so_far)
{
    assert_true(runs_storing(value));
    assert_int_equal(runs(), compilations_so_far);
    assert_int_equal(count_files(WORKSHOPS, NULL), 0);
}

static void compiles_once_for_each_recipe(void **state)
{
    (void)state;
    char entry[PATH_MAX];
    assert_runs(1, 1);
    assert_runs(1, 1);
    assert_int_equal(count_files(ENTRIES, entry), 1);
    assert_int_equal((status_of(entry).st_mode | status_of("cache").st_mode) & 077, 0);
    assert_runs(2, 2);
    use_compiler(COMPILE " # another release");
    assert_runs(1, 3);
}

static void replaces_damaged_and_colliding_entries(void **state)
{
    (void)state;
    char entry[PATH_MAX];
    assert_runs(2, 1);
    count_files(ENTRIES, entry);
    assert_int_equal(rename(entry, "other"), 0);
    assert_runs(1, 2);
    count_files(ENTRIES, entry);
    assert_int_equal(rename("other", entry), 0);
    assert_runs(1, 3);
    assert_int_equal(truncate(entry, 1000), 0);
    assert_runs(1, 4);
    const int file = open(entry, O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(file, "damage", 6, 4096), 6);
    close(file);
    assert_runs(1, 5);
    assert_runs(1, 5);
}

static void bypasses_a_folder_that_others_can_change(void **state)
{
    (void)state;
    assert_runs(1, 1);
    assert_int_equal(chmod("cache", 0770), 0);
    const capture begun = capture_begin(STDERR_FILENO);
    const bool ran = runs_storing(1);
    char *said = capture_end(begun);
    assert_true(ran && runs() == 2 && strstr(said, "not using the cache") != NULL);
    free(said);
    assert_int_equal(chmod("cache", 0700) | chmod(".", 0777), 0);
    assert_runs(1, 3);
    assert_int_equal(chmod(".", 0700), 0);
    assert_runs(1, 3);
    if (chown("cache", geteuid() + 1, (gid_t)-1) == 0) { /* only root can */
        assert_runs(1, 4);
    }
}

static void finds_a_folder_or_does_without(void **state)
{
    (void)state;
    unsetenv("DRYWARP_CACHE_DIR");
    set_to_path("HOME", ".");
    set_to_path("XDG_CACHE_HOME", "caches");
    assert_runs(1, 1);
    assert_int_equal(count_files("caches/drywarp/*", NULL), 1);
    unsetenv("XDG_CACHE_HOME");
    assert_runs(1, 2);
    assert_int_equal(count_files(".cache/drywarp/*", NULL), 1);
    set_to_path("HOME", "missing");
    assert_runs(1, 3);
    assert_int_equal(count_files("missing", NULL), 0);
    set_to_path("HOME", "compiler"); /* a file, in which not even root can make a folder */
    assert_runs(1, 4);
}

static void make_file(const char *path, off_t bytes, time_t used)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    assert_int_equal(ftruncate(file, bytes), 0);
    assert_int_equal(futimens(file, (struct timespec[]){{used, 0}, {used, 0}}), 0);
    close(file);
}

static void evicts_only_its_own_oldest_entries(void **state)
{
    (void)state;
    assert_int_equal(mkdir("cache", S_IRWXU), 0);
    make_file("cache/drywarp-kernel-old.so", 300 << 20, 1000);
    make_file("cache/drywarp-kernel-newer.so", 300 << 20, 2000);
    make_file("cache/thesis", 900 << 20, 1);
    assert_runs(1, 1);
    assert_int_equal(count_files(ENTRIES, NULL), 2);
    assert_int_equal(access("cache/drywarp-kernel-newer.so", F_OK) | access("cache/thesis", F_OK),
                     0);
}

static pid_t start_run(void)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        _exit(runs_storing(1) ? 0 : 1);
    }
    return child;
}

static int status_after(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void concurrent_runs_agree(void **state)
{
    (void)state;
    const pid_t children[] = {start_run(), start_run(), start_run()};
    for (size_t i = 0; i < COUNT(children); i++) {
        assert_int_equal(status_after(children[i]), 0);
    }
    assert_int_equal(count_files(ENTRIES, NULL), 1);
    assert_runs(1, runs());
}

static void a_killed_run_leaves_no_entry(void **state)
{
    (void)state;
    char workshop[PATH_MAX];
    use_compiler("[ -e killed ] && " COMPILE "\n" FIND_OUTPUT
                 "echo half >\"$out\"; : >killed; kill -KILL $PPID");
    assert_true(WIFSIGNALED(status_after(start_run())));
    assert_int_equal(count_files(ENTRIES, NULL), 0);
    assert_int_equal(count_files(WORKSHOPS, workshop), 1);
    assert_int_equal(utimensat(AT_FDCWD, workshop, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    assert_runs(1, 2);
}

static void assert_no_code(const char *words)
{
    assert_false(runs_storing(1));
    assert_findings("unsupported");
    ptx_assert_says(words);
    ptx_assert_says("set DRYWARP_CC");
    assert_int_equal(count_files(ENTRIES, NULL) + count_files(WORKSHOPS, NULL), 0);
}

static void says_what_is_wrong_with_the_compiler(void **state)
{
    (void)state;
    use_compiler("echo 'cc: error: no assembler' >&2; echo stopped; exit 1");
    assert_no_code("failed on the translated kernel: cc: error: no assembler\n");
    setenv("DRYWARP_CC", "cc; touch word", 1);
    assert_no_code("DRYWARP_CC='cc; touch word' names no program");
    unsetenv("DRYWARP_CC");
    const char *given = getenv("PATH");
    char *path = strdup(given != NULL ? given : "");
    setenv("PATH", home, 1);
    assert_no_code("PATH has no cc, gcc or clang");
    setenv("PATH", path, 1);
    free(path);
}

static void needs_no_exit_status(void **state)
{
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    use_compiler(FIND_OUTPUT "cc \"$@\"; truncate -s 5000 \"$out\"; exit 1");
    assert_no_code("left no whole shared object");
    use_compiler(COMPILE);
    assert_true(runs_storing(1));
    signal(SIGCHLD, SIG_DFL);
}

static void keeps_preloads_from_the_compiler(void **state)
{
    (void)state;
    use_compiler("[ -z \"$LD_PRELOAD\" ] && " COMPILE);
    setenv("LD_PRELOAD", "libm.so.6", 1);
    assert_runs(1, 1);
    unsetenv("LD_PRELOAD");
}

static void names_stay_data(void **state)
{
    (void)state;
    static const char text[] = PTX_HEADER
        ".file 1 \"a\\\"\\n#error b\\012#error c ?\?/ */ $(touch d) `touch e` %s%n\\\\\"\n"
        ".global .u32 system = 5;\n"
        ".entry $exit() { .reg .b32 goto; .pragma \"\\\"; #error f\";\n"
        "ld.global.u32 goto, [system];\n.loc 1 2 3\nint: st.global.u32 [system+4], goto; }";
    dw_module *module = NULL;
    const dw_launch_config config = dw_config(1, 1);
    set_to_path("DRYWARP_CACHE_DIR", "-o $(touch g); 'h'");
    assert_int_equal(dw_module_load(&module, "\"\n#error i\n\\", text, sizeof text), DW_OK);
    assert_int_equal(dw_module_launch(module, "$exit", &config, NULL), DW_ERROR_KERNEL);
    ptx_assert_says("`touch e` %s%n\\:2: error[out-of-bounds]");
    assert_int_equal(count_files("?", NULL), 0);
    assert_int_equal(count_files("-o*/drywarp-kernel-*", NULL), 1);
    dw_module_unload(module);
}

#define AT_HOME(test) cmocka_unit_test_setup_teardown(test, enter_home, remove_home)

int main(void)
{
    const struct CMUnitTest tests[] = {
        AT_HOME(compiles_once_for_each_recipe),
        AT_HOME(replaces_damaged_and_colliding_entries),
        AT_HOME(bypasses_a_folder_that_others_can_change),
        AT_HOME(finds_a_folder_or_does_without),
        AT_HOME(evicts_only_its_own_oldest_entries),
        AT_HOME(concurrent_runs_agree),
        AT_HOME(a_killed_run_leaves_no_entry),
        AT_HOME(says_what_is_wrong_with_the_compiler),
        AT_HOME(needs_no_exit_status),
        AT_HOME(keeps_preloads_from_the_compiler),
        AT_HOME(names_stay_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

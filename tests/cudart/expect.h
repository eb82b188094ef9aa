/* Running CUDA programs as a user would, with the tests' cache of kernels. */
#ifndef DRYWARP_TESTS_CUDART_EXPECT_H
#define DRYWARP_TESTS_CUDART_EXPECT_H

#include "../cli/shell.h"

#define RUN "DRYWARP_CACHE_DIR='" CACHE_DIRECTORY "' drywarp run "

/* The script must exit with `status`, print just `out`, and write `part` to stderr. */
static inline const shell_output *expect(int status, const char *script, const char *out,
                                         const char *part)
{
    const shell_output *output = shell(status, script);
    assert_contains(output->err, part);
    assert_string_equal(output->out, out);
    return output;
}

#endif

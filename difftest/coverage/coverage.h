/* What the generated copies of the API's headers call: see CMakeLists.txt. */
#ifndef DIFFTEST_COVERAGE_H
#define DIFFTEST_COVERAGE_H

typedef enum api_function {
#define API_FUNCTION(name) API_##name,
#include "api_functions.h"
#undef API_FUNCTION
    API_FUNCTION_COUNT
} api_function;

void coverage_note(api_function function);

#endif

# Flags for the project's own targets. None of them reaches a user's code.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wundef -Wwrite-strings -Wvla)
if(DRYWARP_WERROR)
  list(APPEND warnings -Werror)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")
add_compile_definitions("$<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>")

# Reports then name the project's files relative to its root.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>")

# A user's debug build is for the user's code, and should not make the emulator slow.
if(NOT DRYWARP_FOLLOW_BUILD_TYPE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-O2>")
endif()

if(DRYWARP_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=${DRYWARP_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${DRYWARP_SANITIZE})
endif()

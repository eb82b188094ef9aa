# Stands in for the project's own top file in the reader's checkout. It takes the emulator and the
# command from the build under test, so that `./dev course` has only the lessons to compile.
cmake_minimum_required(VERSION 3.22)
project(drywarp LANGUAGES C)

include(${BUILT_TARGETS})
include(cmake/ProjectFlags.cmake)
include(cmake/DrywarpKernels.cmake)

add_custom_target(drywarp_cli ALL
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:drywarp::cli> bin/drywarp)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_subdirectory(examples/course)

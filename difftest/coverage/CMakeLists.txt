# The cases are built once more, against copies of the API's headers in which every device
# function notes that it was called. A call that is written but never reached does not count.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(definition "\n#define (dw_[a-z0-9_]+)")

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/drywarp/*.h)
list(FILTER headers EXCLUDE REGEX "/(difftest|host|module)\\.h$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "${definition}" definitions "${text}")
  list(TRANSFORM definitions REPLACE "${definition}" "API_FUNCTION(\\1)\n")
  string(APPEND functions ${definitions})

  string(REGEX REPLACE "${definition}\\("
    "\n#define \\1(...) (coverage_note(API_\\1), \\1_unnoted(__VA_ARGS__))\n#define \\1_unnoted("
    text "${text}")
  cmake_path(GET header FILENAME name)
  file(CONFIGURE OUTPUT ${generated}/drywarp/${name} CONTENT "#include \"coverage.h\"\n@text@" @ONLY)
endforeach()
file(CONFIGURE OUTPUT ${generated}/api_functions.h CONTENT "@functions@" @ONLY)

add_executable(difftest_coverage main.c)
target_include_directories(difftest_coverage BEFORE PRIVATE ${generated} .)
target_link_libraries(difftest_coverage PRIVATE difftest_runner difftest_stages difftest_support)
target_compile_options(difftest_coverage PRIVATE -O0)
drywarp_target_kernels(difftest_coverage NO_HOOKS SOURCES ${case_sources})

add_test(NAME difftest.coverage COMMAND difftest_coverage)
add_test(NAME difftest.coverage.notices_a_gap COMMAND difftest_coverage debug_trap)
set_tests_properties(difftest.coverage.notices_a_gap PROPERTIES
  PASS_REGULAR_EXPRESSION "no recorded case calls dw_elect_sync\n"
  FAIL_REGULAR_EXPRESSION "no recorded case calls dw_trap\n")

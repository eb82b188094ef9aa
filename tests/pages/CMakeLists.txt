# Each test_*.py drives a page in headless Chromium: see browser.py.
option(DRYWARP_REQUIRE_BROWSER "Fail the tests of the pages, not skip them, without Chromium" OFF)

# Debian's Selenium serves the system's Python, which need not be the first on PATH.
find_program(DRYWARP_PYTHON python3 HINTS /usr/bin)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE "test_" "page_" name ${name})
  if(DRYWARP_PYTHON)
    add_test(NAME ${name} COMMAND ${DRYWARP_PYTHON} -B ${script} $<TARGET_FILE_DIR:drywarp_cli>)
  else()
    add_test(NAME ${name} COMMAND sh -c "echo skipped: no python3; exit 77")
  endif()
  set_tests_properties(${name} PROPERTIES LABELS browser)
  if(NOT DRYWARP_REQUIRE_BROWSER)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()

if(TARGET difftest_runner)
  set(cases ${PROJECT_SOURCE_DIR}/difftest/cases)
  add_executable(page_recorded recorded.c
    ${cases}/mma_fragments.c ${cases}/mma_inputs.c ${cases}/mma_integers.c ${cases}/wgmma_inputs.c)
  target_include_directories(page_recorded PRIVATE ${PROJECT_SOURCE_DIR}/difftest)
  target_link_libraries(page_recorded PRIVATE difftest_runner difftest_stages)
  drywarp_target_kernels(page_recorded
    SOURCES ${cases}/matrix_forms.c ${cases}/matrix_mma.c ${cases}/wgmma_forms.c)
endif()

# What the scripts run, so that `./dev pages` need not build all the other tests.
add_custom_target(pages)
add_dependencies(pages drywarp_cli trace_subject)
if(TARGET page_recorded)
  add_dependencies(pages page_recorded gemm hopper_gemm)
endif()

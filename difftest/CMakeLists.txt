# A file of cases/ with a line that starts CASE( or CASE_BULK( holds kernels. Any other is plain C.
file(GLOB sources CONFIGURE_DEPENDS cases/*.c)
foreach(source IN LISTS sources)
  file(STRINGS ${source} definitions REGEX "^CASE(_BULK)?\\(")
  if(definitions)
    list(APPEND case_sources ${source})
  else()
    list(APPEND support_sources ${source})
  endif()
endforeach()

set(examples ${PROJECT_SOURCE_DIR}/examples)
list(APPEND support_sources
  ${examples}/common/product.c ${examples}/common/program.c ${examples}/cluster_exchange/inputs.c)
list(APPEND case_sources ${examples}/gemm/kernel.c ${examples}/cluster_exchange/kernel.c
  ${examples}/hopper_gemm/kernel.c ${examples}/attention/kernel.c)
include(${examples}/course/lessons.cmake)
list(TRANSFORM lessons REPLACE ".+" "${examples}/course/\\0.c")
list(APPEND support_sources ${examples}/course/lesson.c)
list(APPEND case_sources ${lessons})

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c fuzz/generator/*.c)
set(fuzz_kernel ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/kernel/interpreter.c)
list(APPEND case_sources ${fuzz_kernel})

include_directories(. ${PROJECT_SOURCE_DIR}/include ${examples})
add_compile_definitions(DIFFTEST_TRITON="${CMAKE_CURRENT_SOURCE_DIR}/triton")

# These hold no kernel, so they serve both back ends.
add_library(difftest_programs STATIC ${fuzz_sources})
add_library(difftest_support OBJECT ${support_sources})
target_compile_options(difftest_support PRIVATE -ffp-contract=off)
target_link_libraries(difftest_support PUBLIC difftest_programs m)
add_library(difftest_runner OBJECT runner/common.c runner/context.c runner/launch.c
  runner/printing.c runner/recording_write.c runner/registry.c)
add_library(difftest_main OBJECT runner/main.c)
add_library(difftest_gpu_main OBJECT gpu/main.c)

set(gpu_program "")
if(DRYWARP_HW)
  include(gpu/Program.cmake)
  set(gpu_program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/difftest_hw)
endif()

add_library(difftest_stages OBJECT runner/compare.c runner/recording_read.c runner/stages.c)
set(recordings ${CMAKE_CURRENT_SOURCE_DIR}/recordings)
set(why_no_program "built without the GPU back end (-DDRYWARP_HW=ON)")
set(record_command difftest/run-on-gpu)
set(skips_unrecorded false)
_drywarp_add_settings(difftest_stages ${PROJECT_SOURCE_DIR})

add_executable(difftest)
target_link_libraries(difftest PRIVATE difftest_main difftest_runner difftest_stages difftest_support)
drywarp_target_kernels(difftest SOURCES ${case_sources})
if(DRYWARP_HW)
  add_dependencies(difftest difftest_hw)
endif()

# ctest asks the program for its cases, and replays each as a test of its own.
set(translated "")
set(emulator "")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(emulator "${CMAKE_CROSSCOMPILING_EMULATOR};")
endif()
if(TARGET difftest_cuda)
  set(translated $<TARGET_FILE:difftest_cuda>)
endif()
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/replays.cmake CONTENT "\
set(difftest \"${emulator}$<TARGET_FILE:difftest>\")
set(translated \"${translated}\")
set(drywarp \"$<TARGET_FILE:drywarp_cli>\")
set(cache \"${DRYWARP_TEST_CACHE}\")
include(\"${CMAKE_CURRENT_SOURCE_DIR}/AddReplays.cmake\")
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/replays.cmake)

add_test(NAME difftest.live COMMAND difftest live)
set_tests_properties(difftest.live PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)

add_subdirectory(coverage)
add_subdirectory(fuzz)
add_subdirectory(selftest)

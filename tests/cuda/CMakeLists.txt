# Real programs, run with `drywarp run`. Nothing here needs a GPU.
add_compile_definitions(CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}"
  RECORDINGS="${CMAKE_CURRENT_SOURCE_DIR}/recordings" TRITON="${PROJECT_SOURCE_DIR}/difftest/triton")

add_executable(delete_instruction delete.c)
add_executable(cuda_deletions deletions.c)
target_link_libraries(cuda_deletions PRIVATE cli_shell)
add_test(NAME cuda.triton_deletions COMMAND cuda_deletions triton)

if(NOT DRYWARP_HW OR NOT CMAKE_CUDA_ARCHITECTURES STREQUAL "90a")
  return()
endif()
find_package(CUDAToolkit REQUIRED)
find_path(DRYWARP_CUTLASS_INCLUDE_DIR cutlass/cutlass.h)

add_executable(cuda_recordings recordings.c)
target_link_libraries(cuda_recordings PRIVATE cli_shell)

# add_program(<name> <source> <nvcc flag>...)
function(add_program name source)
  add_executable(cuda_${name} programs/${source}.cu)
  set_target_properties(cuda_${name} PROPERTIES CUDA_RUNTIME_LIBRARY Shared CUDA_STANDARD 17)
  target_compile_options(cuda_${name} PRIVATE -fmad=false ${ARGN})
  add_test(NAME cuda.${name} COMMAND cuda_recordings cuda_${name})
  set_tests_properties(cuda.${name} PROPERTIES LABELS hw-programs)
endfunction()

foreach(name barrier cub_block cub_device groups language pipeline wmma)
  add_program(${name} ${name} -lineinfo)
endforeach()
foreach(name language pipeline)
  add_program(${name}_debug ${name} -G -Xptxas=--suppress-stack-size-warning)
endforeach()
target_compile_options(cuda_language PRIVATE -Xptxas=--suppress-stack-size-warning)

if(DRYWARP_CUTLASS_INCLUDE_DIR)
  # Its PTX stays readable in the executable, where instructions are deleted.
  add_program(cutlass_gemm cutlass_gemm -lineinfo --expt-relaxed-constexpr --no-compress)
  target_include_directories(cuda_cutlass_gemm SYSTEM PRIVATE ${DRYWARP_CUTLASS_INCLUDE_DIR})
  target_link_libraries(cuda_cutlass_gemm PRIVATE CUDA::cuda_driver)
  add_test(NAME cuda.cutlass_deletions COMMAND cuda_deletions cutlass)
else()
  message(STATUS "CUTLASS not found: set DRYWARP_CUTLASS_INCLUDE_DIR to test with it")
  add_test(NAME cuda.cutlass_deletions COMMAND sh -c "echo skipped: no CUTLASS; exit 77")
endif()
set_tests_properties(cuda.cutlass_deletions PROPERTIES LABELS hw-programs SKIP_RETURN_CODE 77)

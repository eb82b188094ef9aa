# Ordinary CUDA programs, run with `drywarp run`. Nothing here needs a GPU.
find_package(CUDAToolkit REQUIRED)
find_path(DRYWARP_CUTLASS_INCLUDE_DIR cutlass/cutlass.h)

add_executable(cuda_recordings recordings.c)
target_link_libraries(cuda_recordings PRIVATE cli_shell)
target_compile_definitions(cuda_recordings PRIVATE
  RECORDINGS="${CMAKE_CURRENT_SOURCE_DIR}/recordings" CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}")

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
  # Its PTX stays readable in the executable, where the mutants are made.
  add_program(cutlass_gemm cutlass_gemm -lineinfo --expt-relaxed-constexpr --no-compress)
  target_include_directories(cuda_cutlass_gemm SYSTEM PRIVATE ${DRYWARP_CUTLASS_INCLUDE_DIR})
  target_link_libraries(cuda_cutlass_gemm PRIVATE CUDA::cuda_driver)
  add_test(NAME cuda.cutlass_mutants COMMAND cuda_deletions cutlass)
else()
  message(STATUS "CUTLASS not found: set DRYWARP_CUTLASS_INCLUDE_DIR to test with it")
  add_test(NAME cuda.cutlass_mutants COMMAND sh -c "echo skipped: no CUTLASS; exit 77")
endif()
set_tests_properties(cuda.cutlass_mutants PROPERTIES LABELS hw-programs SKIP_RETURN_CODE 77)

drywarp_add_test(cudart_binaries SOURCES binaries.c images.c LIBRARIES drywarp_binary drywarp_codecs)

# Like a program from nvcc, a subject has no path to the stand-ins, only their names.
function(add_subject name major)
  add_executable(${name} subject.c images.c)
  target_link_libraries(${name} PRIVATE drywarp_cudart${major} drywarp_cuda drywarp_codecs pthread)
  target_compile_options(${name} PRIVATE -g)
  set_target_properties(${name} PROPERTIES SKIP_BUILD_RPATH ON)
endfunction()
add_subject(cudart_subject12 12)
add_subject(cudart_subject13 13)

# The decoy is both of NVIDIA's libraries, in a folder that a DT_RPATH names.
add_library(cudart_decoy SHARED decoy.c)
set(decoys ${CMAKE_CURRENT_BINARY_DIR}/decoys)
set_target_properties(cudart_decoy PROPERTIES
  OUTPUT_NAME cudart SUFFIX .so.13 LIBRARY_OUTPUT_DIRECTORY ${decoys})
target_include_directories(cudart_decoy PRIVATE ${PROJECT_BINARY_DIR}/sim/cudart)
target_link_options(cudart_decoy PRIVATE
  LINKER:--version-script=${PROJECT_BINARY_DIR}/sim/cudart/cudart13.map)
add_executable(cudart_with_rpath subject.c images.c)
target_include_directories(cudart_with_rpath PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cudart_with_rpath PRIVATE cudart_decoy drywarp_codecs pthread)
target_link_options(cudart_with_rpath PRIVATE LINKER:--disable-new-dtags)

add_executable(cudart_silent silent.c)

set(places HERE="${CMAKE_CURRENT_SOURCE_DIR}" CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}")
drywarp_add_test(cudart_set_up SOURCES set_up.c LIBRARIES cli_shell)
target_compile_definitions(cudart_set_up PRIVATE ${places}
  $<$<AND:$<BOOL:${DRYWARP_LIBDW}>,$<BOOL:${DRYWARP_LIBDW_INCLUDE_DIR}>>:HAS_LINES>)
add_dependencies(cudart_set_up cudart_subject12 cudart_subject13 cudart_with_rpath cudart_silent)

if(NOT DRYWARP_HW OR NOT CMAKE_CUDA_ARCHITECTURES STREQUAL "90a")
  return()
endif()

find_package(CUDAToolkit REQUIRED)
drywarp_add_test(cudart_toolkit SOURCES toolkit.c LIBRARIES cli_shell)
set_tests_properties(cudart_toolkit PROPERTIES LABELS hw-programs)
set(major ${CUDAToolkit_VERSION_MAJOR})
target_compile_definitions(cudart_toolkit PRIVATE ${places}
  REAL_RUNTIME="$<TARGET_FILE:CUDA::cudart>" STAND_IN="$<TARGET_FILE:drywarp_cudart${major}>")
if(CUDAToolkit_VERSION MATCHES "^(12\\.9|13\\.0)\\.")
  target_compile_definitions(cudart_toolkit PRIVATE
    RECORDING="${CMAKE_CURRENT_SOURCE_DIR}/recordings/cudart_probe${major}.txt")
endif()

# add_build(<name> <sources> <property> <value>...)
function(add_build name sources)
  add_executable(cudart_${name} ${sources})
  set_target_properties(cudart_${name} PROPERTIES
    CUDA_RUNTIME_LIBRARY Shared CUDA_STANDARD 17 ${ARGN})
  add_dependencies(cudart_toolkit cudart_${name})
endfunction()

set(program programs/main.cu programs/twice.cu)
add_build(per_thread "${program}" COMPILE_FLAGS --default-stream=per-thread)
add_build(linked "${program}" CUDA_SEPARABLE_COMPILATION ON)
add_build(static "${program}" CUDA_RUNTIME_LIBRARY Static)
add_build(without_ptx "${program}" CUDA_ARCHITECTURES 90a-real)
add_build(probe probe/probe.cu COMPILE_FLAGS -UNDEBUG)
target_include_directories(cudart_probe PRIVATE ${PROJECT_SOURCE_DIR}/sim ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cudart_probe PRIVATE CUDA::cuda_driver)

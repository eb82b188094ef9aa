# drywarp_add_difftest(), from a project outside the tree.

# A sanitized library works only in programs that are built with the same sanitizer.
if(DRYWARP_SANITIZE)
  return()
endif()

function(add_harness_test name route nvcc)
  add_test(NAME harness.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${CMAKE_COMMAND} ${CMAKE_CTEST_COMMAND} ${route}
            ${nvcc} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} -G ${CMAKE_GENERATOR}
            -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DDRYWARP_FOLLOW_BUILD_TYPE=ON ${ARGN})
endfunction()

add_harness_test(FetchContent FetchContent without-nvcc)
set_tests_properties(harness.FetchContent PROPERTIES LABELS packaging)
if(DRYWARP_INSTALL)
  add_harness_test(find_package find_package without-nvcc)
endif()
if(DRYWARP_HW AND CMAKE_CUDA_ARCHITECTURES STREQUAL "90a")
  get_filename_component(toolkit ${CMAKE_CUDA_COMPILER}/../.. ABSOLUTE)
  add_harness_test(add_subdirectory add_subdirectory with-nvcc -DCUDAToolkit_ROOT=${toolkit})
  set_tests_properties(harness.add_subdirectory PROPERTIES LABELS hw-compile)
endif()

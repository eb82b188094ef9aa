# The README and the course, held to what their commands really print: see check_pages.py.
if(NOT DRYWARP_PYTHON)
  skip_test(docs.pages "no python3")
  return()
endif()
add_test(NAME docs.can_fail COMMAND ${DRYWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/can_fail.py)

# The reports shown need hooks, which a sanitizer build lacks, and names from libdw.
if(NOT TARGET drywarp_hooks OR NOT DRYWARP_INSTALL)
  return()
elseif(NOT DRYWARP_LIBDW OR NOT DRYWARP_LIBDW_INCLUDE_DIR)
  skip_test(docs.pages "no libdw")
  return()
endif()

set(targets ${CMAKE_CURRENT_BINARY_DIR}/targets.cmake)
export(TARGETS drywarp_sim drywarp_hooks drywarp_cli NAMESPACE drywarp:: FILE ${targets})
set(check ${DRYWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.py --cmake ${CMAKE_COMMAND}
    --option=-G${CMAKE_GENERATOR} --option=-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
    --option=-DBUILT_TARGETS=${targets})

add_test(NAME docs.pages COMMAND ${check})
add_custom_target(update_docs COMMAND ${check} --update USES_TERMINAL VERBATIM)
add_dependencies(update_docs drywarp_cli drywarp_hooks)

if(DRYWARP_HW AND CMAKE_CUDA_ARCHITECTURES STREQUAL "90a")
  add_test(NAME docs.readme_with_nvcc COMMAND ${check} --nvcc ${CMAKE_CUDA_COMPILER} README.md)
  set_tests_properties(docs.readme_with_nvcc PROPERTIES LABELS hw-programs)
endif()

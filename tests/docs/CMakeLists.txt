# The README and the course, held to what their commands really print: see check_pages.py.

# The program that docs/kernels.md opens with is built from the page itself.
if(TARGET drywarp_hooks)
  set(page ${PROJECT_SOURCE_DIR}/docs/kernels.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  if(NOT text MATCHES "## A whole program[^`]*```c\n([^`]*)```")
    message(FATAL_ERROR "${page} has no C block under \"A whole program\"")
  endif()
  file(CONFIGURE OUTPUT whole_program.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
  add_executable(docs_whole_program)
  drywarp_target_kernels(docs_whole_program SOURCES ${CMAKE_CURRENT_BINARY_DIR}/whole_program.c)
  add_test(NAME docs.whole_program COMMAND drywarp_cli run $<TARGET_FILE:docs_whole_program>)
  set_tests_properties(docs.whole_program PROPERTIES
    PASS_REGULAR_EXPRESSION "^drywarp: proved: 1 launch, 0 errors, 0 warnings; 1 schedule\n$")
endif()

if(NOT DRYWARP_PYTHON)
  skip_test(docs.pages "no python3")
  return()
endif()
add_test(NAME docs.can_fail COMMAND ${DRYWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/can_fail.py)
add_test(NAME docs.rooms COMMAND ${DRYWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/rooms.py)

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

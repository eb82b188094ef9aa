# Each way to get drywarp into a project; user.sh says how they are tested. Those with the label
# `packaging` give the same with any compiler, so only the default preset runs them.

# A sanitized library works only in programs that are built with the same sanitizer.
if(DRYWARP_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_programs)
set(environment BUILD=${PROJECT_BINARY_DIR} SOURCE=${PROJECT_SOURCE_DIR} VERSION=${PROJECT_VERSION}
    LIBDIR=${CMAKE_INSTALL_LIBDIR} CC=${CMAKE_C_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR})

# add_package_test(<name> <label> <script> [<argument>...])
function(add_package_test name label script)
  add_test(NAME package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${ARGN})
  set_tests_properties(package.${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
    ENVIRONMENT "${environment}" ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${cmake_programs})
endfunction()

add_package_test(fetch_content packaging fetch_content)
if(NOT DRYWARP_INSTALL)
  return()
endif()

foreach(name find_package pkg_config)
  add_package_test(${name} install ${name})
endforeach()
foreach(name archive deb manual)
  add_package_test(${name} packaging ${name})
endforeach()
add_package_test(debug packaging debug)

# The findings' file, and the line in it, need these libraries.
if(TARGET drywarp_jansson AND DRYWARP_LIBDW AND DRYWARP_LIBDW_INCLUDE_DIR)
  add_package_test(workflow packaging workflow emulator)
else()
  skip_test(package.workflow "no Jansson, or no libdw")
endif()

if(DRYWARP_HW AND CMAKE_CUDA_ARCHITECTURES STREQUAL "90a")
  list(APPEND environment CUDACXX=${CMAKE_CUDA_COMPILER} CUDAARCHS=90a)
  add_package_test(gpu_back_end hw-programs gpu_back_end)
  add_package_test(gpu_workflow hw-programs workflow gpu)
endif()

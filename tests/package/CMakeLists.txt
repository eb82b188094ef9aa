# A sanitized library works only in programs that are built with the same sanitizer.
if(DRYWARP_SANITIZE)
  return()
endif()

# add_package_test(<name> <route> [<option for the user's project>...])
function(add_package_test name route)
  add_test(NAME package.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_user_project.sh ${CMAKE_COMMAND} ${route}
            ${PROJECT_BINARY_DIR} -G ${CMAKE_GENERATOR} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
            ${ARGN})
endfunction()

add_package_test(add_subdirectory source -DDRYWARP_SOURCE=${PROJECT_SOURCE_DIR})
if(DRYWARP_INSTALL)
  add_package_test(find_package install)
endif()
if(DRYWARP_INSTALL AND DRYWARP_HW)
  list(GET CMAKE_CUDA_ARCHITECTURES 0 target)
  add_package_test(find_package_hw install -DWITH_GPU=ON -DCMAKE_CUDA_ARCHITECTURES=${target}
                   -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER})
  set_tests_properties(package.find_package_hw PROPERTIES LABELS hw-compile)
endif()

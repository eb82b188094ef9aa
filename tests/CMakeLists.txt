find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR
    "The tests need cmocka (libcmocka-dev). Install it, or configure with -DDRYWARP_TESTS=OFF.")
endif()
add_library(cmocka::cmocka UNKNOWN IMPORTED)
set_target_properties(cmocka::cmocka PROPERTIES
  IMPORTED_LOCATION ${CMOCKA_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${CMOCKA_INCLUDE_DIR})

# drywarp_add_test(<name> [SOURCES <file>...] [KERNELS <file>...] [LIBRARIES <target>...])
function(drywarp_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE cmocka::cmocka ${arg_LIBRARIES})
  if(arg_KERNELS)
    drywarp_target_kernels(${name} SOURCES ${arg_KERNELS})
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(cli)
add_subdirectory(package)
add_subdirectory(proof)
add_subdirectory(report)
add_subdirectory(sim)
add_subdirectory(tensor)

# These build on the harness in sim/.
add_subdirectory(check)
add_subdirectory(field)
add_subdirectory(mutation)
add_subdirectory(ptx)

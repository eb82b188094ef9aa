add_library(ptx_harness STATIC harness/ptx.c)
target_include_directories(ptx_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(ptx_harness PUBLIC PTX_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}/texts"
  PRIVATE CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/texts)
target_link_libraries(ptx_harness PUBLIC sim_harness m)
set(has_iberty "$<AND:$<BOOL:${DRYWARP_LIBIBERTY}>,$<BOOL:${DRYWARP_LIBIBERTY_INCLUDE_DIR}>>")
target_compile_definitions(ptx_harness PUBLIC HAS_LIBIBERTY=${has_iberty})

# This one opens the library itself, as Python's ctypes does.
add_executable(ptx_opened_locally harness/opened_locally.c)
target_include_directories(ptx_opened_locally PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ptx_opened_locally PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(ptx_opened_locally drywarp_sim drywarp_cli)
add_test(NAME ptx_opened_locally COMMAND ptx_opened_locally $<TARGET_FILE:drywarp_sim>)
add_test(NAME ptx_without_compiler
  COMMAND sh -c [[DRYWARP_CC=no-such-compiler "$@"; test $? = 67]] sh
          $<TARGET_FILE:drywarp_cli> run $<TARGET_FILE:ptx_opened_locally> $<TARGET_FILE:drywarp_sim>)
set_tests_properties(ptx_opened_locally ptx_without_compiler PROPERTIES
  ENVIRONMENT DRYWARP_CACHE_DIR=${DRYWARP_TEST_CACHE})

# Each file is a test program.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM subject)
  drywarp_add_test(ptx_${subject} SOURCES ${source} LIBRARIES ptx_harness)
endforeach()

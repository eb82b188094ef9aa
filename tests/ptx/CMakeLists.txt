add_library(ptx_harness STATIC harness/ptx.c)
target_include_directories(ptx_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(ptx_harness PUBLIC PTX_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}/texts"
  PRIVATE CACHE_DIRECTORY="${DRYWARP_TEST_CACHE}")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/texts)
target_link_libraries(ptx_harness PUBLIC sim_harness m)

# Each file is a test program.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM subject)
  drywarp_add_test(ptx_${subject} SOURCES ${source} LIBRARIES ptx_harness)
endforeach()

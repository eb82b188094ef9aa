# Every example needs a file of its name in examples/ here, which lists its correct mutants.
add_library(mutation_driver OBJECT main.c mutants.c)
target_include_directories(mutation_driver PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mutation_driver PUBLIC sim_harness)
target_link_options(mutation_driver INTERFACE LINKER:--wrap=main)

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/kernel.c)
foreach(kernel IN LISTS kernels)
  cmake_path(GET kernel PARENT_PATH folder)
  cmake_path(GET folder FILENAME example)
  file(GLOB host_sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/../common/*.c)
  list(REMOVE_ITEM host_sources ${kernel})
  drywarp_add_test(mutation_${example}
    SOURCES ${host_sources} KERNELS examples/${example}.c LIBRARIES mutation_driver m)
  target_compile_definitions(mutation_${example} PRIVATE EXAMPLE_KERNEL="${kernel}")
  set_tests_properties(mutation_${example} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

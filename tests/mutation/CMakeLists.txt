# Every example needs a file of its name in examples/ here, which lists its correct mutants.
add_library(mutation_driver OBJECT main.c mutants.c)
target_include_directories(mutation_driver PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mutation_driver PUBLIC sim_harness)
target_link_options(mutation_driver INTERFACE LINKER:--wrap=main)

# add_mutation_test(<name> <kernel file> <host file>...)
function(add_mutation_test name kernel)
  drywarp_add_test(mutation_${name}
    SOURCES ${ARGN} KERNELS examples/${name}.c LIBRARIES mutation_driver m)
  target_compile_definitions(mutation_${name} PRIVATE EXAMPLE_KERNEL="${kernel}")
  set_tests_properties(mutation_${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/kernel.c)
foreach(kernel IN LISTS kernels)
  cmake_path(GET kernel PARENT_PATH folder)
  cmake_path(GET folder FILENAME example)
  file(GLOB host_sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/../common/*.c)
  list(REMOVE_ITEM host_sources ${kernel})
  add_mutation_test(${example} ${kernel} ${host_sources})
endforeach()

set(course ${PROJECT_SOURCE_DIR}/examples/course)
include(${course}/lessons.cmake)
list(REMOVE_ITEM lessons rounding) # it shares no memory, so it has nothing to synchronise
foreach(name IN LISTS lessons)
  add_mutation_test(course_${name} ${course}/${name}.c ${course}/main.c ${course}/lesson.c)
  target_compile_definitions(mutation_course_${name} PRIVATE LESSON=${name}_lesson)
endforeach()

# Every build runs these, but they are written for ThreadSanitizer.
drywarp_add_test(workers_overlap LIBRARIES sim_harness)
drywarp_target_kernels(workers_overlap NO_HOOKS SOURCES overlap.c)
drywarp_add_test(workers_host_threads SOURCES host_threads.c LIBRARIES ptx_harness)

if(NOT DRYWARP_SANITIZE MATCHES "thread")
  return()
endif()

# The same program must fail on a library that differs by one planted race.
file(GLOB checker CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/check/*.c)
add_library(planted_sim SHARED ${checker}
  "$<FILTER:$<TARGET_OBJECTS:drywarp_sim>,EXCLUDE,/drywarp_sim\\.dir/(\\./)?check/>")
target_compile_options(planted_sim PRIVATE -O0 -include ${CMAKE_CURRENT_SOURCE_DIR}/unordered.h)
target_include_directories(planted_sim PRIVATE $<TARGET_PROPERTY:drywarp_sim,INCLUDE_DIRECTORIES>)
find_package(Threads REQUIRED)
get_target_property(libraries drywarp_sim LINK_LIBRARIES)
target_link_libraries(planted_sim PRIVATE ${libraries})
set_target_properties(planted_sim PROPERTIES C_VISIBILITY_PRESET hidden)

add_test(NAME workers_planted_race COMMAND workers_overlap)
set_tests_properties(workers_planted_race PROPERTIES
  ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:planted_sim>;TSAN_OPTIONS=halt_on_error=1:symbolize=0"
  PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race .*libplanted_sim")

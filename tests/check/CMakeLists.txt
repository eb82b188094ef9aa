include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# Each file in pairs/ is a table of its own name, and a test.
file(GLOB tables CONFIGURE_DEPENDS pairs/*.c)
add_executable(check_pairs ../sim/pairs/main.c)
target_link_libraries(check_pairs PRIVATE sim_harness)
drywarp_target_kernels(check_pairs SOURCES ${tables})
foreach(source IN LISTS tables)
  cmake_path(GET source STEM table)
  add_test(NAME check_pairs.${table} COMMAND check_pairs ${table})
endforeach()

drywarp_add_test(check_message_passing KERNELS message_passing.c LIBRARIES sim_harness)
drywarp_add_test(check_workers KERNELS workers.c LIBRARIES sim_harness)

add_library(check_late_bugs STATIC)
drywarp_target_kernels(check_late_bugs SOURCES late_bugs.c)
target_link_libraries(check_late_bugs PUBLIC sim_harness)

drywarp_add_test(check_search SOURCES witness.c KERNELS search.c LIBRARIES check_late_bugs)
drywarp_target_kernels(check_search NO_HOOKS SOURCES without_hooks.c)

add_executable(check_subject subject.c)
target_link_libraries(check_subject PRIVATE check_late_bugs)
drywarp_add_test(check_replay SOURCES replay.c LIBRARIES check_late_bugs cli_shell)
add_dependencies(check_replay check_subject)

# These tables join the program that demands a pair for every kind.
drywarp_target_kernels(sim_pairs SOURCES reports.c bulk_reports.c pe_reports.c)
add_test(NAME sim_pairs.reports COMMAND sim_pairs reports)
add_test(NAME sim_pairs.bulk_reports COMMAND sim_pairs bulk_reports)
add_test(NAME sim_pairs.pe_reports COMMAND sim_pairs pe_reports)

# Without hooks nothing of these can run. The others still run their correct kernels.
if(NOT TARGET drywarp::hooks)
  set_tests_properties(check_workers check_replay sim_pairs.reports
                       PROPERTIES SKIP_REGULAR_EXPRESSION "this build has no hooks")
endif()

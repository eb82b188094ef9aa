# What a long CI job meets: many launches, memory that runs out, and Ctrl-C.
add_library(hardship_launches STATIC)
drywarp_target_kernels(hardship_launches SOURCES launches.c)
target_link_libraries(hardship_launches PUBLIC sim_harness)

drywarp_add_test(hardship_leaks SOURCES leaks.c LIBRARIES hardship_launches)
# Blocks in a thread's cache count as used.
set_tests_properties(hardship_leaks PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

# A sanitizer has its own allocator, and needs address space of its own.
if(NOT DRYWARP_SANITIZE)
  drywarp_add_test(hardship_memory SOURCES memory.c LIBRARIES hardship_launches)
  set_target_properties(hardship_memory PROPERTIES ENABLE_EXPORTS ON)
endif()

add_executable(stuck_subject)
drywarp_target_kernels(stuck_subject SOURCES stuck_subject.c)
drywarp_add_test(hardship_interrupt SOURCES interrupt.c LIBRARIES cli_shell)
add_dependencies(hardship_interrupt stuck_subject)
target_compile_definitions(hardship_interrupt PRIVATE $<$<TARGET_EXISTS:drywarp_jansson>:HAS_JSON>)

# Tests are ten times as slow under qemu or ThreadSanitizer, so those presets run only the ones with
# their label. This folder comes last: ctest, unlike CMake, can label a test of another folder.

function(list_tests result folder)
  get_directory_property(tests DIRECTORY ${folder} TESTS)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    list_tests(more ${child})
    list(APPEND tests ${more})
  endforeach()
  set(${result} ${tests} PARENT_SCOPE)
endfunction()

set(script ${CMAKE_CURRENT_BINARY_DIR}/subsets.cmake)
file(WRITE ${script} "")
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${script})

# mark_tests(<property> <value> <pattern of whole names>...) leaves their names in `marked`.
function(mark_tests property value)
  list_tests(tests ${PROJECT_SOURCE_DIR})
  list(JOIN ARGN "|" pattern)
  list(FILTER tests INCLUDE REGEX "^(${pattern})$")
  foreach(test IN LISTS tests)
    file(APPEND ${script} "set_tests_properties(${test} PROPERTIES ${property} ${value})\n")
  endforeach()
  set(marked ${tests} PARENT_SCOPE)
endfunction()

# The presets build only this target: those of the names that are programs, and what these need.
function(add_subset)
  add_custom_target(subset)
  foreach(name IN LISTS ARGN)
    if(TARGET ${name})
      add_dependencies(subset ${name})
    endif()
  endforeach()
endfunction()

if(DRYWARP_SANITIZE MATCHES "thread")
  mark_tests(LABELS tsan "workers_.*" "sim_(process|shapes)" hardship_leaks
    "example.cluster_exchange.seed_1")
  add_subset(${marked} planted_sim drywarp_cli cluster_exchange)
elseif(DEFINED DRYWARP_AARCH64_ROOT)
  mark_tests(LABELS aarch64 "qemu_.*" "sim_pairs.*" "sim_(process|cxx)" "workers_.*"
    "tensor_(vector_path|mma_vectors|wgmma_vectors)" "cli_(bare|outcome|process|usage)"
    "cudart_(binaries|set_up)" debug_gdb
    "ptx_(arithmetic|atomics|cache|calls|polling_waits|opened_locally|without_compiler)")
  add_subset(${marked} foreign_exec sim_pairs difftest)
  mark_tests(LABELS slow sim_pairs.long_waits)
  # qemu ignores limits on address space, and /proc/self describes qemu.
  mark_tests(DISABLED TRUE hardship_memory hardship_leaks)
endif()

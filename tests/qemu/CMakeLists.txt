# Makes this machine look like an AArch64 one to the tests. The aarch64 test preset puts the folder
# qemu/bin first in PATH, and preloads qemu/$LIB/foreign_exec.so, where the loader expands $LIB.
set(folder ${PROJECT_BINARY_DIR}/qemu)
find_program(DRYWARP_QEMU qemu-aarch64 REQUIRED)
find_program(DRYWARP_HOST_CC gcc REQUIRED)

# The tools that the emulator and the tests look for in PATH.
file(MAKE_DIRECTORY ${folder}/bin)
file(CREATE_LINK ${CMAKE_C_COMPILER} ${folder}/bin/cc SYMBOLIC)
file(CREATE_LINK ${CMAKE_STRIP} ${folder}/bin/strip SYMBOLIC)
foreach(tool gdb ldd)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${tool}.sh ${folder}/bin/${tool} SYMBOLIC)
endforeach()
file(WRITE ${folder}/bin/guest-root ${CMAKE_SYSROOT})

foreach(compiler ${DRYWARP_HOST_CC} ${CMAKE_C_COMPILER})
  execute_process(COMMAND ${compiler} -print-multiarch
                  OUTPUT_VARIABLE triplet OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(library ${folder}/lib/${triplet}/foreign_exec.so)
  file(MAKE_DIRECTORY ${folder}/lib/${triplet})
  list(APPEND libraries ${library})
  list(GET libraries 0 host_library)
  add_custom_command(OUTPUT ${library}
    COMMAND ${compiler} -O1 -Wall -shared -fPIC -D_GNU_SOURCE "-DQEMU=\"${DRYWARP_QEMU}\""
            "-DGUEST_ROOT=\"${CMAKE_SYSROOT}\"" "-DHOST_LIBRARY=\"${host_library}\""
            ${CMAKE_CURRENT_SOURCE_DIR}/foreign_exec.c -o ${library}
    DEPENDS foreign_exec.c VERBATIM)
endforeach()
add_custom_target(foreign_exec ALL DEPENDS ${libraries})

# All recordings in one process, since qemu translates the emulator anew for each.
if(TARGET difftest)
  add_test(NAME qemu_replays COMMAND difftest replay --schedules 1)
  set_tests_properties(qemu_replays PROPERTIES
    COST 1000 ENVIRONMENT DRYWARP_CACHE_DIR=${DRYWARP_TEST_CACHE})
endif()

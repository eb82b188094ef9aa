# `cmake --install`, and the package that find_package(drywarp) loads. An install can be moved.
include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/drywarp)

# Installs drywarp_<name> as drywarp::<name>. Further arguments are more include directories.
function(_drywarp_install name export_set)
  set_target_properties(drywarp_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS drywarp_${name} EXPORT ${export_set}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${ARGN})
endfunction()

_drywarp_install(sim drywarp-sim)
_drywarp_install(cli drywarp-sim)
install(TARGETS drywarp_ptx_runner)
if(TARGET drywarp_hooks)
  _drywarp_install(hooks drywarp-sim)
endif()
install(DIRECTORY include/drywarp TYPE INCLUDE)
install(EXPORT drywarp-sim NAMESPACE drywarp:: DESTINATION ${package_directory})

# The GPU back end is exported apart, so that a user of the emulator needs no CUDA.
if(TARGET drywarp_hw)
  set(hw_headers ${CMAKE_INSTALL_INCLUDEDIR}/drywarp/hw)
  _drywarp_install(hw drywarp-hw ${hw_headers})
  install(FILES hw/drywarp_hw.cuh DESTINATION ${hw_headers})
  install(DIRECTORY hw/device DESTINATION ${hw_headers})
  install(EXPORT drywarp-hw NAMESPACE drywarp:: DESTINATION ${package_directory})
endif()

# drywarp_add_difftest() compiles these in the user's project.
install(FILES cmake/DrywarpDifftest.cmake DESTINATION ${package_directory})
install(FILES difftest/case.h DESTINATION ${package_directory}/harness/difftest)
install(DIRECTORY difftest/runner difftest/gpu DESTINATION ${package_directory}/harness/difftest
        PATTERN "*.cmake" EXCLUDE)
install(FILES hw/drywarp_hw.cuh DESTINATION ${package_directory}/harness/hw)
install(DIRECTORY hw/device hw/host DESTINATION ${package_directory}/harness/hw)

# Every release keeps what the last one offered.
write_basic_package_version_file(drywarp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/drywarp-config.cmake cmake/DrywarpKernels.cmake
              ${PROJECT_BINARY_DIR}/drywarp-config-version.cmake
        DESTINATION ${package_directory})

install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples/ci DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

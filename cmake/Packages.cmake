# `cpack`: an archive that runs wherever it is unpacked and, where dpkg's tools are, a .deb.

set(CPACK_PACKAGE_CONTACT "drywarp packager <packager@example.invalid>"
    CACHE STRING "The maintainer that a package names")
set(CPACK_PACKAGE_VENDOR drywarp)
set(CPACK_PACKAGE_DESCRIPTION
"drywarp runs GPU kernels on a CPU, gives the bits that an H100 gives, and
finds their races and deadlocks. It takes CUDA programs, PTX files, and
kernels on its own C API.

This package holds the command, the emulator, its headers, and files for
CMake and pkg-config.")
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/PrepareDeb.cmake)

find_program(DRYWARP_SHLIBDEPS dpkg-shlibdeps)
find_program(DRYWARP_FILE file)
if(DRYWARP_SHLIBDEPS AND DRYWARP_FILE AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# PTX is translated to C, and compiled when it is launched.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libc6-dev, gdb")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22), pkgconf")

# CPack's own shlibs file would offer the stand-ins to other packages as CUDA's libraries.
get_target_property(abi drywarp_sim SOVERSION)
set(control ${PROJECT_BINARY_DIR}/debian)
file(CONFIGURE OUTPUT ${control}/shlibs
     CONTENT "libdrywarp_sim ${abi} drywarp (>= ${PROJECT_VERSION})\n")
file(CONFIGURE OUTPUT ${control}/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)

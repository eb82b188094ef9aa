# CPack runs this on the files that it is about to pack.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(shared "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")

file(GLOB_RECURSE page "${shared}/*/drywarp.1")
if(page)
  execute_process(COMMAND gzip -9 --no-name "${page}" COMMAND_ERROR_IS_FATAL ANY)
endif()

file(WRITE "${shared}/lintian/overrides/drywarp" "\
# Kernels are checked only if they are compiled with these flags.
drywarp: pkg-config-bad-directive
# The command, the library and its headers work only together.
drywarp: link-to-shared-library-in-wrong-package
drywarp: package-name-doesnt-match-sonames
# Only the command runs this program.
drywarp: no-manual-page [usr/bin/drywarp-ptx]
")

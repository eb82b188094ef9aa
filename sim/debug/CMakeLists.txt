# The gdb script lies where an install puts it, relative to the command.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gdb/*.py)
foreach(script IN LISTS scripts)
  configure_file(${script} ${PROJECT_BINARY_DIR}/share/drywarp/${script} COPYONLY)
endforeach()
if(DRYWARP_INSTALL)
  install(DIRECTORY gdb DESTINATION ${CMAKE_INSTALL_DATADIR}/drywarp FILES_MATCHING PATTERN "*.py")
endif()

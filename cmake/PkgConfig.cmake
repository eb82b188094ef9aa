# pkg-config's modules, with the flags that drywarp_target_kernels() gives. They find the install
# relative to themselves, and work whether a program is compiled and linked in one command or two.

set(modules ${PROJECT_BINARY_DIR}/pkgconfig)

# _drywarp_add_module(<name> DESCRIPTION <text> CFLAGS <flag>... LIBS <flag>...)
function(_drywarp_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION" "CFLAGS;LIBS")
  set(prefix ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH prefix BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
             OUTPUT_VARIABLE to_prefix)
  file(RELATIVE_PATH to_headers ${prefix} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(RELATIVE_PATH to_libraries ${prefix} ${CMAKE_INSTALL_FULL_LIBDIR})
  list(JOIN arg_CFLAGS " " cflags)
  list(JOIN arg_LIBS " " libs)
  configure_file(cmake/module.pc.in ${modules}/${name}.pc @ONLY)
  install(FILES ${modules}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(_drywarp_add_flag_file name text)
  file(CONFIGURE OUTPUT ${modules}/${name} CONTENT "${text}\n")
  install(FILES ${modules}/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/drywarp)
endfunction()

# Removes the flags that match from the list `flags`, and sets `taken` to them, as one string.
macro(_drywarp_take_flags pattern)
  set(taken ${flags})
  list(FILTER taken INCLUDE REGEX "${pattern}")
  list(FILTER flags EXCLUDE REGEX "${pattern}")
  list(JOIN taken " " taken)
endmacro()

# The hooks replace the sanitizers' runtimes, so neither compiler may link those.
function(_drywarp_add_checked_module name compiler)
  _drywarp_sim_flags(flags ${compiler} ON)
  if(compiler STREQUAL "GNU")
    # gcc has no flag for that, so only the compiler proper hears of the sanitizers.
    _drywarp_take_flags("^-fsanitize")
    _drywarp_add_flag_file(gcc.specs "*cc1:\n+ ${taken}")
    list(APPEND flags "-specs=\${libdir}/drywarp/gcc.specs")
    set(driver gcc)
  else()
    # Build tools drop a repeated -mllvm.
    _drywarp_take_flags("^-(mllvm|tsan-)")
    _drywarp_add_flag_file(clang.flags "${taken}")
    list(APPEND flags "@\${libdir}/drywarp/clang.flags")
    set(no_runtimes -fno-sanitize-link-runtime)
    set(driver clang)
  endif()
  get_target_property(wraps drywarp_hooks INTERFACE_LINK_OPTIONS)
  string(REPLACE "LINKER:" "-Wl," wraps "${wraps}")
  _drywarp_add_module(${name} DESCRIPTION "GPU kernels on the CPU, checked; for ${driver}"
    CFLAGS ${flags} --include=drywarp/detail/unoptimised.h
    LIBS ${no_runtimes} ${wraps} -ldrywarp_hooks ${sim_libraries})
endfunction()

set(sim_libraries -ldrywarp_sim "-Wl,-rpath,\${libdir}")
_drywarp_sim_flags(flags ${CMAKE_C_COMPILER_ID} OFF)
_drywarp_add_module(drywarp-sim DESCRIPTION "GPU kernels on the CPU; plain accesses go unchecked"
  CFLAGS ${flags} LIBS ${sim_libraries})

if(TARGET drywarp_hooks)
  _drywarp_add_checked_module(drywarp ${CMAKE_C_COMPILER_ID})
  _drywarp_add_checked_module(drywarp-gcc GNU)
  _drywarp_add_checked_module(drywarp-clang Clang)
endif()

if(TARGET drywarp_hw)
  _drywarp_hw_flags(flags)
  _drywarp_add_module(drywarp-hw DESCRIPTION "The same kernels on a GPU; for nvcc"
    CFLAGS "-I\${includedir}/drywarp/hw" -std=c++17 ${flags} LIBS -ldrywarp_hw -ldl -lm)
endif()

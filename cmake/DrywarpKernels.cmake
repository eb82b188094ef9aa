# drywarp_target_kernels(<target> [BACKEND sim|hw] [NO_HOOKS] SOURCES <file>...)
#
# Adds files that hold kernels to a target, with the flags that they need, and links the back end
# (sim unless given). One file may serve a sim target and a hw target side by side.
#
# NO_HOOKS keeps the target's optimisation level. The emulator then sees only API calls: plain
# loads and stores go unchecked, and a loop that polls with them never lets other threads run.
function(drywarp_target_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_HOOKS" "BACKEND" "SOURCES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR
      "usage: drywarp_target_kernels(<target> [BACKEND sim|hw] [NO_HOOKS] SOURCES <file>...)")
  endif()
  if(NOT arg_BACKEND)
    set(arg_BACKEND sim)
  endif()
  if(NOT TARGET drywarp::${arg_BACKEND})
    message(FATAL_ERROR "drywarp has no back end '${arg_BACKEND}' here: "
      "the choices are sim and, when drywarp is configured with -DDRYWARP_HW=ON, hw")
  endif()

  target_link_libraries(${target} PRIVATE drywarp::${arg_BACKEND})
  set(hooks OFF)
  if(arg_BACKEND STREQUAL "sim" AND NOT arg_NO_HOOKS AND TARGET drywarp::hooks)
    set(hooks ON)
    target_link_libraries(${target} PRIVATE drywarp::hooks)
  endif()
  foreach(source IN LISTS arg_SOURCES)
    _drywarp_add_kernel_source(${target} "${source}" ${arg_BACKEND} ${hooks})
  endforeach()
endfunction()

# A source file's language and flags hold for all targets of a directory, so each target compiles
# the file through a one-line wrapper of its own.
function(_drywarp_add_kernel_source target source backend hooks)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  if(NOT EXISTS "${source}")
    message(FATAL_ERROR "drywarp_target_kernels: there is no file ${source}")
  endif()
  cmake_path(GET source STEM LAST_ONLY stem)
  if(backend STREQUAL "hw")
    set(extension cu)
    _drywarp_hw_flags(flags)
  elseif(source MATCHES "\\.c$")
    set(extension c)
    _drywarp_sim_flags(flags "${CMAKE_C_COMPILER_ID}" ${hooks})
  else()
    set(extension cpp)
    _drywarp_sim_flags(flags "${CMAKE_CXX_COMPILER_ID}" ${hooks})
    target_compile_features(${target} PRIVATE cxx_std_17)
  endif()

  string(MD5 path_digest "${source}")
  string(SUBSTRING ${path_digest} 0 6 path_digest)
  set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels/${stem}-${path_digest}.${extension}")
  file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"@source@\" // NOLINT\n" @ONLY)
  if(hooks AND extension STREQUAL "cpp")
    # The linker keeps the first copy of a template or inline function, which must have hooks.
    get_property(others TARGET ${target} PROPERTY SOURCES)
    set_property(TARGET ${target} PROPERTY SOURCES "${wrapper}" "${others}")
  else()
    target_sources(${target} PRIVATE "${wrapper}")
  endif()
  set_source_files_properties("${wrapper}" TARGET_DIRECTORY ${target}
                              PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()

function(_drywarp_hw_flags result)
  set(${result} --fmad=false -Xcompiler=-ffp-contract=off PARENT_SCOPE)
endfunction()

function(_drywarp_sim_flags result compiler hooks)
  # Stack probes keep a large frame from stepping over the guard page.
  set(flags -g -ffp-contract=off -fno-fast-math -fstack-clash-protection)
  if(hooks)
    # Optimisation and builtins would hide accesses from the hooks.
    list(APPEND flags -O0 -fno-builtin -fno-lto -U_FORTIFY_SOURCE -DDW_HAS_HOOKS=1
         -fsanitize=thread,alignment -fsanitize-recover=alignment -fno-omit-frame-pointer)
    if(compiler STREQUAL "GNU")
      # An array that a wgmma still holds must not share its place with a later block's.
      list(APPEND flags -fstack-reuse=none --param=tsan-distinguish-volatile=1
           --param=tsan-instrument-func-entry-exit=0)
    elseif(compiler MATCHES "Clang")
      list(APPEND flags -fno-sanitize-thread-func-entry-exit
           -mllvm -tsan-distinguish-volatile -mllvm -tsan-instrument-read-before-write)
    else()
      message(FATAL_ERROR "drywarp's kernels need gcc or clang, not '${compiler}'")
    endif()
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

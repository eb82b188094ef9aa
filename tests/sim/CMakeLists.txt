set(has_libdw "$<AND:$<BOOL:${DRYWARP_LIBDW}>,$<BOOL:${DRYWARP_LIBDW_INCLUDE_DIR}>>")
string(COMPARE NOTEQUAL "${DRYWARP_SANITIZE}" "" is_sanitized)
add_library(sim_harness STATIC harness/outline.c harness/pair.c harness/report.c harness/testing.c)
target_include_directories(sim_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sim)
target_compile_definitions(sim_harness PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}"
  REPLAY_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}/replays"
  HAS_LIBDW=${has_libdw} IS_SANITIZED=${is_sanitized}
  IS_UNDER_QEMU=$<BOOL:${CMAKE_CROSSCOMPILING_EMULATOR}>)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/replays)
target_link_libraries(sim_harness PUBLIC drywarp::sim cmocka::cmocka PRIVATE drywarp_options)

# Each file in pairs/ is a table of its own name, and a test.
add_executable(sim_pairs pairs/main.c)
target_link_libraries(sim_pairs PRIVATE sim_harness)
add_test(NAME sim_pairs.kinds COMMAND sim_pairs kinds)
file(GLOB tables CONFIGURE_DEPENDS pairs/*.c)
list(FILTER tables EXCLUDE REGEX "/main\\.c$")
foreach(source IN LISTS tables)
  cmake_path(GET source STEM table)
  if(table MATCHES "(^stack|no_hooks)$")
    drywarp_target_kernels(sim_pairs NO_HOOKS SOURCES ${source})
  else()
    drywarp_target_kernels(sim_pairs SOURCES ${source})
  endif()
  add_test(NAME sim_pairs.${table} COMMAND sim_pairs ${table})
endforeach()

foreach(subject process reuse schedules shapes)
  drywarp_add_test(sim_${subject} KERNELS engine/${subject}.c LIBRARIES sim_harness m)
endforeach()

# add_refusals(<language> <extension> <compiler and flags>...)
function(add_refusals language extension)
  add_test(NAME sim_refusals.${language}
    COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${ARGN};-I${PROJECT_SOURCE_DIR}/include"
            -DSOURCE=${CMAKE_CURRENT_BINARY_DIR}/refusal.${extension}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/refusals/Check.cmake)
endfunction()

enable_language(CXX)
drywarp_add_test(sim_cxx SOURCES engine/cxx.c engine/cxx_host.cpp KERNELS engine/cxx_kernel.cpp
                 LIBRARIES sim_harness)
target_compile_options(sim_cxx PRIVATE -ffast-math) # which its kernels must not get
add_refusals(c c ${CMAKE_C_COMPILER} -std=c11 -fsyntax-only)
add_refusals(cxx cpp ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only)
if(DRYWARP_HW)
  add_refusals(cuda cu ${CMAKE_CUDA_COMPILER} -std=c++17 -arch=sm_90a -ptx
               -o ${CMAKE_CURRENT_BINARY_DIR}/refusal.ptx -I${PROJECT_SOURCE_DIR}/hw)
  set_tests_properties(sim_refusals.cuda PROPERTIES LABELS hw-compile)
endif()

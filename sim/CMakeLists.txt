find_package(Threads REQUIRED)
add_subdirectory(debug)
add_subdirectory(options)
add_subdirectory(ptx)
add_subdirectory(tensor)

file(GLOB sources CONFIGURE_DEPENDS check/*.c conflicts/*.c debug/*.c engine/*.c host/*.c isa/*.c
  ptx/runtime/*.c report/*.c search/*.c shmem/*.c)
list(FILTER sources EXCLUDE REGEX "/(demangler|symbols)_[a-z]+\\.c$")
add_library(drywarp_sim SHARED ${sources})
add_library(drywarp::sim ALIAS drywarp_sim)
target_include_directories(drywarp_sim
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(drywarp_sim PRIVATE drywarp_options drywarp_ptx drywarp_tensor
  Threads::Threads ${CMAKE_DL_LIBS} m rt)
set_target_properties(drywarp_sim PROPERTIES
  C_VISIBILITY_PRESET hidden VERSION ${PROJECT_VERSION} SOVERSION 0)
# A fortified longjmp rejects jumps between stacks, and lazy binding would run on a kernel's.
target_compile_options(drywarp_sim PRIVATE -U_FORTIFY_SOURCE -fcf-protection=none)
target_link_options(drywarp_sim PRIVATE LINKER:-z,now)

# A step passes through several small files, which only link-time optimisation can join.
include(CheckIPOSupported)
check_ipo_supported(RESULT has_ipo LANGUAGES C)
if(has_ipo AND NOT DRYWARP_SANITIZE)
  set_target_properties(drywarp_sim PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION_RELEASE ON INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO ON)
  # The context switch is assembly, which such objects cannot hold.
  set_source_files_properties(engine/fiber.c PROPERTIES COMPILE_OPTIONS -fno-lto)
endif()

option(DRYWARP_PORTABLE_FIBERS "Switch threads with ucontext instead of assembly" OFF)
if(DRYWARP_PORTABLE_FIBERS)
  target_compile_definitions(drywarp_sim PRIVATE DW_PORTABLE_FIBERS)
endif()

find_path(DRYWARP_LIBDW_INCLUDE_DIR elfutils/libdwfl.h)
find_library(DRYWARP_LIBDW dw)
if(DRYWARP_LIBDW AND DRYWARP_LIBDW_INCLUDE_DIR)
  target_sources(drywarp_sim PRIVATE report/symbols_dwarf.c)
  target_include_directories(drywarp_sim SYSTEM PRIVATE ${DRYWARP_LIBDW_INCLUDE_DIR})
  target_link_libraries(drywarp_sim PRIVATE ${DRYWARP_LIBDW})
else()
  message(STATUS "libdw not found: reports will lack variable names and plain accesses' lines")
  target_sources(drywarp_sim PRIVATE report/symbols_none.c)
endif()

add_subdirectory(trace)
add_subdirectory(cudart)

find_path(DRYWARP_LIBIBERTY_INCLUDE_DIR libiberty/demangle.h)
find_library(DRYWARP_LIBIBERTY iberty)
if(DRYWARP_LIBIBERTY AND DRYWARP_LIBIBERTY_INCLUDE_DIR)
  target_sources(drywarp_sim PRIVATE report/demangler_iberty.c)
  target_include_directories(drywarp_sim SYSTEM PRIVATE ${DRYWARP_LIBIBERTY_INCLUDE_DIR})
  target_link_libraries(drywarp_sim PRIVATE ${DRYWARP_LIBIBERTY})
  target_link_options(drywarp_sim PRIVATE LINKER:--exclude-libs,libiberty.a)
else()
  message(STATUS "libiberty not found: of names over 1024 characters, reports will give an outline")
  target_sources(drywarp_sim PRIVATE report/demangler_stdcxx.c)
endif()

# In a sanitizer build the hooks would replace the real runtimes.
if(NOT DRYWARP_SANITIZE)
  add_library(drywarp_hooks STATIC hooks/accesses.c hooks/atomics.c hooks/blocks.c)
  add_library(drywarp::hooks ALIAS drywarp_hooks)
  target_include_directories(drywarp_hooks PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(drywarp_hooks PUBLIC drywarp_sim)
  target_compile_options(drywarp_hooks PRIVATE -O2 -fno-plt -fno-lto)
  # --undefined pulls the wrappers in for libraries that come later on the link line.
  target_link_options(drywarp_hooks INTERFACE
    LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset,--undefined=__wrap_memcpy)
  set_target_properties(drywarp_hooks PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endif()

# A user's project, which gets drywarp by any of three routes.
cmake_minimum_required(VERSION 3.22)
project(sums LANGUAGES C)
enable_testing()

if(ROUTE STREQUAL "add_subdirectory")
  add_subdirectory("${DRYWARP_SOURCE}" drywarp EXCLUDE_FROM_ALL)
elseif(ROUTE STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(drywarp SOURCE_DIR "${DRYWARP_SOURCE}")
  FetchContent_MakeAvailable(drywarp)
else()
  find_package(drywarp REQUIRED)
endif()

drywarp_add_difftest(sums SOURCES sums.c)
target_compile_definitions(sums PRIVATE THREADS=128)

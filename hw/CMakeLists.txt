if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
  message(FATAL_ERROR "drywarp's GPU back end needs the CUDA Toolkit 12.8 or later, but "
    "${CMAKE_CUDA_COMPILER} is ${CMAKE_CUDA_COMPILER_VERSION}")
endif()
find_package(CUDAToolkit REQUIRED)

# Modules are read and described by the emulator's own code, so that both back ends agree.
set(sim ${PROJECT_SOURCE_DIR}/sim)
file(GLOB module_sources CONFIGURE_DEPENDS ${sim}/ptx/read/*.c ${sim}/ptx/load/common/*.c)
# So are the layouts.
file(GLOB layout_sources CONFIGURE_DEPENDS ${sim}/tensor/lookup/*.c)
foreach(name element format mma_forms wgmma_forms wgmma_layout)
  list(APPEND layout_sources ${sim}/tensor/${name}.c)
endforeach()
add_library(drywarp_hw STATIC
  host/convert.cu host/failure.c host/findings.c host/launch.c host/memory.c host/module.c
  host/pes.c host/shmem.c host/tensor_map.c ${layout_sources}
  ${module_sources} ${sim}/engine/arena.c ${sim}/engine/text.c ${sim}/report/demangle.c
  ${sim}/report/demangler_stdcxx.c ${sim}/ptx/emit/placement.c)
add_library(drywarp::hw ALIAS drywarp_hw)
set_target_properties(drywarp_hw PROPERTIES EXPORT_NAME hw POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden)
target_include_directories(drywarp_hw PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(drywarp_hw PRIVATE ${sim})
target_compile_features(drywarp_hw PUBLIC cuda_std_17)
# A program that chooses the shared runtime can also run under `drywarp run`.
set(is_shared "$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>")
target_link_libraries(drywarp_hw PRIVATE "$<IF:${is_shared},CUDA::cudart,CUDA::cudart_static>"
  ${CMAKE_DL_LIBS} m)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tests)
endif()

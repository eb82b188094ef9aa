# libFuzzer targets, built with clang and -DDRYWARP_FUZZ=ON.
set(sim ${PROJECT_SOURCE_DIR}/sim)
file(GLOB front_end CONFIGURE_DEPENDS ${sim}/ptx/read/*.c ${sim}/ptx/emit/*.c ${sim}/ptx/flow/*.c
     ${sim}/ptx/instructions/*.c ${sim}/tensor/*.c)

# add_fuzzer(<name> <source>...)
function(add_fuzzer name)
  add_executable(fuzz_${name} ${name}.c ${ARGN})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${sim})
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_${name} PRIVATE ${flags})
  target_link_options(fuzz_${name} PRIVATE ${flags})
endfunction()

add_fuzzer(ptx ${front_end} exact_arena.c ${sim}/engine/authors.c ${sim}/engine/text.c)
target_link_libraries(fuzz_ptx PRIVATE m)

file(GLOB readers CONFIGURE_DEPENDS ${sim}/cudart/binary/*.c)
add_fuzzer(fatbin ${readers})
target_link_libraries(fuzz_fatbin PRIVATE drywarp_codecs)
add_executable(fuzz_fatbin_seeds fatbin_seeds.c ../cudart/images.c)
target_link_libraries(fuzz_fatbin_seeds PRIVATE drywarp_codecs)

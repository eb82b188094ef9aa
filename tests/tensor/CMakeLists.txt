foreach(subject convert float_add fma_f64 layout mma_forms mma_rules vector_path)
  drywarp_add_test(tensor_${subject} SOURCES test_${subject}.c LIBRARIES drywarp_tensor m)
endforeach()

drywarp_add_test(tensor_mma_vectors SOURCES test_mma_vectors.c KERNELS mma_kernel.c
                 LIBRARIES drywarp_tensor)
set_property(SOURCE test_mma_vectors.c APPEND PROPERTY
             COMPILE_DEFINITIONS VECTOR_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/vectors")

drywarp_add_test(tensor_wgmma_layout SOURCES test_wgmma_layout.c LIBRARIES drywarp_tensor m)
drywarp_add_test(tensor_wgmma_vectors KERNELS test_wgmma_vectors.c)
target_compile_definitions(tensor_wgmma_vectors PRIVATE
                           VECTOR_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/vectors")

drywarp_add_test(tensor_banks SOURCES test_banks.c LIBRARIES drywarp_tensor)
target_compile_definitions(tensor_banks PRIVATE
                           VECTOR_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/vectors")

foreach(subject cells names)
  drywarp_add_test(tensor_lookup_${subject} SOURCES test_lookup_${subject}.c LIBRARIES drywarp_sim)
endforeach()

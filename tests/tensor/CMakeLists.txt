foreach(subject convert float_add layout mma_rules)
  drywarp_add_test(tensor_${subject} SOURCES test_${subject}.c LIBRARIES drywarp_tensor m)
endforeach()

drywarp_add_test(tensor_mma_vectors SOURCES test_mma_vectors.c KERNELS mma_kernel.c
                 LIBRARIES drywarp_tensor)
set_property(SOURCE test_mma_vectors.c APPEND PROPERTY
             COMPILE_DEFINITIONS VECTOR_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/vectors")

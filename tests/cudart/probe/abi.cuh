/* The stand-ins' own declarations, held against the toolkit's headers when this is compiled. */
#include <cstddef>

#include "cudart/abi.h"
#include "cudart/runtime/properties.h"
#include "probe.h"

#define SAME_FIELD(theirs, field, ours, own_field)                                                 \
    static_assert(offsetof(theirs, field) == offsetof(ours, own_field) &&                          \
                      sizeof(theirs::field) == sizeof(ours::own_field),                            \
                  #field);
#define SAME_SIZE(theirs, ours) static_assert(sizeof(theirs) == sizeof(ours), #theirs);
#define SAME_NUMBER(theirs, ours) static_assert(int(theirs) == int(ours), #theirs);

#define SAME_PROPERTY(type, name, ...) SAME_FIELD(cudaDeviceProp, name, dw_cudart_properties, name)
DW_CUDART_PROPERTIES(SAME_PROPERTY)
SAME_SIZE(cudaDeviceProp, dw_cudart_properties)
SAME_SIZE(cudaFuncAttributes, dw_cuda_function_attributes)
SAME_FIELD(cudaFuncAttributes, nonPortableClusterSizeAllowed, dw_cuda_function_attributes,
           allows_large_clusters)
SAME_FIELD(cudaPointerAttributes, hostPointer, dw_cuda_pointer_attributes, host_pointer)
SAME_SIZE(cudaPitchedPtr, dw_cuda_pitched)
SAME_SIZE(cudaMemcpy3DParms, dw_cuda_copy_3d)
SAME_FIELD(cudaMemcpy3DParms, kind, dw_cuda_copy_3d, direction)
SAME_SIZE(cudaLaunchAttribute, dw_cuda_launch_attribute)
SAME_SIZE(CUlaunchAttribute, dw_cuda_launch_attribute)
SAME_FIELD(cudaLaunchAttribute, val, dw_cuda_launch_attribute, value)
SAME_FIELD(cudaLaunchConfig_t, numAttrs, dw_cuda_launch_config, attribute_count)
SAME_FIELD(CUlaunchConfig, sharedMemBytes, dw_cuda_driver_launch_config, dynamic_shared_bytes)
SAME_FIELD(CUlaunchConfig, numAttrs, dw_cuda_driver_launch_config, attribute_count)
SAME_NUMBER(cudaMemcpyDefault, DW_CUDA_ANY_DIRECTION)
SAME_NUMBER(cudaMemoryTypeManaged, DW_CUDA_MANAGED_MEMORY)
SAME_NUMBER(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, DW_CUDA_CLUSTER_POLICY)
SAME_NUMBER(cudaLaunchAttributeCooperative, DW_CUDA_LAUNCH_COOPERATIVE)
SAME_NUMBER(cudaLaunchAttributeClusterDimension, DW_CUDA_LAUNCH_CLUSTER)
SAME_NUMBER(cudaLaunchAttributeProgrammaticEvent, DW_CUDA_LAUNCH_PROGRAMMATIC_EVENT)
SAME_NUMBER(cudaLaunchAttributeLaunchCompletionEvent, DW_CUDA_LAUNCH_COMPLETION_EVENT)

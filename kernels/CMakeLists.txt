add_library(lbm_kernels STATIC dispatch/records.cpp)
target_link_libraries(lbm_kernels PUBLIC lbm_options OpenMP::OpenMP_CXX)

set(LBM_CPU_KERNEL_FLAGS "" CACHE STRING "More compiler flags for the CPU's kernels alone, as a list")

# One copy of the CPU's kernels for each instruction set; the program picks among them when it starts.
function(lbm_add_instruction_set name)
  add_library(lbm_${name} OBJECT cpu/machine.cpp)
  target_compile_definitions(lbm_${name} PRIVATE LBM_ISA=${name})
  target_include_directories(lbm_${name} SYSTEM PRIVATE ${highway_INCLUDE_DIRS})
  # Optimised in every kind of build: a library function that is not inlined would be shared between the sets.
  target_compile_options(lbm_${name} PRIVATE -O2 ${ARGN} ${LBM_CPU_KERNEL_FLAGS})
  target_link_libraries(lbm_${name} PRIVATE lbm_options OpenMP::OpenMP_CXX)
  target_sources(lbm_kernels PRIVATE $<TARGET_OBJECTS:lbm_${name}>)
  set_property(GLOBAL APPEND PROPERTY LBM_INSTRUCTION_SETS ${name})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  lbm_add_instruction_set(baseline -mssse3)
  lbm_add_instruction_set(avx2 -march=haswell -maes -mtune=generic)
  lbm_add_instruction_set(avx512 -march=skylake-avx512)
else()
  lbm_add_instruction_set(baseline)
endif()

if(LBM_HAS_CUDA)
  target_sources(lbm_kernels PRIVATE cuda/machine.cu)
  target_link_libraries(lbm_kernels PUBLIC CUDA::cudart_static)
endif()

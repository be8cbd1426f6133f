# Adds to lbm_io what `lbm --version` prints.
if(LBM_HAS_CUDA)
  string(REPLACE "-real" "" architectures "${CMAKE_CUDA_ARCHITECTURES}")
  string(REPLACE ";" ", " architectures "${architectures}")
  set(gpu "CUDA ${CUDAToolkit_VERSION}, for compute capabilities ${architectures}")
else()
  set(gpu "none, as it was built without CUDA")
endif()
get_property(instruction_sets GLOBAL PROPERTY LBM_INSTRUCTION_SETS)
list(JOIN instruction_sets ", " instruction_sets)
file(WRITE ${PROJECT_BINARY_DIR}/features.txt
  "GPU: ${gpu}\n"
  "CPU: ${instruction_sets}, with OpenMP ${OpenMP_CXX_VERSION}\n"
  "Libraries: MPI ${MPI_CXX_VERSION}, parallel HDF5 ${HDF5_VERSION}, VTK ${VTK_VERSION}\n"
  "Geometry: ${LBM_FORMATS}\n"
  "Compiler: ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${CMAKE_BUILD_TYPE}")
add_custom_target(lbm_build_info
  COMMAND ${CMAKE_COMMAND} -Dsource=${PROJECT_SOURCE_DIR} -Dbinary=${PROJECT_BINARY_DIR}
          -P ${CMAKE_CURRENT_LIST_DIR}/write_build_info.cmake
  BYPRODUCTS ${PROJECT_BINARY_DIR}/build_info.cpp)
add_dependencies(lbm_io lbm_build_info)
target_sources(lbm_io PRIVATE ${PROJECT_BINARY_DIR}/build_info.cpp)
set_source_files_properties(${PROJECT_BINARY_DIR}/build_info.cpp TARGET_DIRECTORY lbm_io
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

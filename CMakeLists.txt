cmake_minimum_required(VERSION 3.22)
# HDF5's and MPI's find modules need C.
project(lbm VERSION 0.1.0 LANGUAGES C CXX)

option(LBM_CUDA "Build for NVIDIA GPUs if the CUDA Toolkit is found" ON)
option(LBM_CAD "Read STEP, glTF and 3MF if their libraries are found" ON)
option(LBM_TESTS "Build the tests" ON)
option(LBM_WERROR "Treat warnings as errors" OFF)
set(LBM_LIBRARIES "" CACHE PATH "A prefix to take all libraries from, but for MPI and HDF5")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)

add_library(lbm_options INTERFACE)
target_include_directories(lbm_options INTERFACE ${PROJECT_SOURCE_DIR})
# With contraction off, only the fma calls that are written out fuse, so that results do not depend on how
# the compiler unrolls or inlines.
target_compile_options(lbm_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--ftz=true;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
if(LBM_WERROR)
  target_compile_options(lbm_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

add_subdirectory(kernels)
add_subdirectory(solver)
add_subdirectory(io)
add_subdirectory(driver)
include(cmake/cad.cmake)
include(cmake/build_info.cmake)
include(cmake/packaging.cmake)
if(LBM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Most of the compiler's and the linter's time goes into the libraries' headers, so files share them in batches.
foreach(target lbm_solver lbm_io lbm_run lbm lbm_test_support lbm_tests)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)
  endif()
endforeach()

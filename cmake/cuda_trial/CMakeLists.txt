# Configures only if nvcc builds a program like ours.
cmake_minimum_required(VERSION 3.22)
project(cuda_trial LANGUAGES CUDA)

find_package(CUDAToolkit REQUIRED)
if(CUDAToolkit_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "This is CUDA ${CUDAToolkit_VERSION}.")
endif()

string(APPEND CMAKE_CUDA_FLAGS " -std=c++20")
try_compile(works ${PROJECT_BINARY_DIR}/program SOURCES ${PROJECT_SOURCE_DIR}/trial.cu OUTPUT_VARIABLE output)
if(NOT works)
  message(NOTICE "${output}")
  message(FATAL_ERROR "trial.cu does not build.")
endif()

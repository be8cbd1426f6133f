# Enables CUDA and sets LBM_HAS_CUDA if there is an nvcc that can build the GPU code; otherwise says why not.
# CMake stops at a compiler that fails, so nvcc is first tried in a project of its own, cuda_trial.
set(cuda_trial_folder ${PROJECT_BINARY_DIR}/CMakeFiles/cuda_trial)

function(lbm_try_nvcc result)
  set(settings "")
  foreach(name CUDA_COMPILER CUDA_HOST_COMPILER CUDA_FLAGS CUDA_ARCHITECTURES MAKE_PROGRAM TOOLCHAIN_FILE)
    if(NOT "${CMAKE_${name}}" STREQUAL "")
      string(APPEND settings "set(CMAKE_${name} [[${CMAKE_${name}}]] CACHE STRING \"\")\n")
    endif()
  endforeach()
  file(REMOVE_RECURSE ${cuda_trial_folder})
  file(WRITE ${cuda_trial_folder}/settings.cmake "${settings}")
  execute_process(COMMAND ${CMAKE_COMMAND} -C ${cuda_trial_folder}/settings.cmake -G ${CMAKE_GENERATOR}
                          -S ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda_trial -B ${cuda_trial_folder}
                  RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
  file(WRITE ${cuda_trial_folder}/output.txt "${output}")
  string(COMPARE EQUAL "${code}" 0 works)
  set(${result} ${works} PARENT_SCOPE)
endfunction()

# New releases of CUDA drop the oldest generations, so these are left out one by one.
function(lbm_try_default_architectures result)
  # Code for 86 also runs on 87 and 89. The last one brings PTX, for newer GPUs.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 90)
  while(CMAKE_CUDA_ARCHITECTURES)
    lbm_try_nvcc(works)
    if(works)
      set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CACHE STRING "GPU generations to compile for")
      break()
    endif()
    list(POP_FRONT CMAKE_CUDA_ARCHITECTURES)
  endwhile()
  set(${result} ${works} PARENT_SCOPE)
endfunction()

function(lbm_warn_of_failed_trial)
  file(READ ${cuda_trial_folder}/output.txt output)
  # CMake wraps the lines of its errors.
  string(REGEX REPLACE "\n  ([^ ])" " \\1" output "${output}")
  string(REGEX MATCH "(This is CUDA|nvcc fatal|error:)[^\n]*" cause "${output}")
  message(WARNING "Building for the CPU alone, as nvcc cannot build the GPU code.\n  ${cause}\n"
                  "That takes CUDA 12 or later, a g++ that it supports (CMAKE_CUDA_HOST_COMPILER) and GPU "
                  "generations that it knows (CMAKE_CUDA_ARCHITECTURES). -DLBM_CUDA=OFF does without. "
                  "The whole trial is in ${cuda_trial_folder}/output.txt")
endfunction()

if(LBM_CUDA AND NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
  find_program(found_nvcc nvcc PATHS ENV CUDA_PATH PATH_SUFFIXES bin NO_CACHE)
  set(CMAKE_CUDA_COMPILER ${found_nvcc})
endif()
if(NOT LBM_CUDA OR (NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL ""))
  message(STATUS "Building for the CPU alone: no CUDA Toolkit in use")
  return()
endif()

if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  lbm_try_nvcc(LBM_HAS_CUDA)
else()
  lbm_try_default_architectures(LBM_HAS_CUDA)
endif()
if(NOT LBM_HAS_CUDA)
  lbm_warn_of_failed_trial()
  return()
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
# Only an nvcc that works is remembered, so that loading another module mends a failure.
set(CMAKE_CUDA_COMPILER "${CMAKE_CUDA_COMPILER}" CACHE FILEPATH "CUDA compiler")
# CMake knows nvcc's flag for C++20 only from 3.25.2 on.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
message(STATUS "Building for the GPU too, for the architectures ${CMAKE_CUDA_ARCHITECTURES}")

# conda-forge's VTK brings a serial HDF5, so that prefix is hidden until the parallel one is found.
list(APPEND CMAKE_IGNORE_PREFIX_PATH ${LBM_LIBRARIES})

find_package(OpenMP REQUIRED COMPONENTS CXX)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)
# HDF5 2 says it by the second name, which older CMake does not know.
if(NOT HDF5_IS_PARALLEL AND NOT HDF5_PROVIDES_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial. Install libhdf5-openmpi-dev or set HDF5_ROOT "
                      "to a parallel one, and start from an empty build folder.")
endif()

if(LBM_LIBRARIES)
  list(POP_BACK CMAKE_IGNORE_PREFIX_PATH)
  list(PREPEND CMAKE_PREFIX_PATH ${LBM_LIBRARIES})
endif()

# Not IOHDF: it would bring a second, serial HDF5 into the program.
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel CommonMath IOCore IOXML)

find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
# Version 3 or 4.
find_package(embree REQUIRED)
find_package(PNG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

find_package(GTest REQUIRED)
include(GoogleTest)

add_library(lbm_test_support STATIC support/plain_lbm.cpp support/scenes.cpp)
# The work is done in the libraries, so the tests are compiled for a short build.
target_compile_options(lbm_test_support PUBLIC -O1)
target_link_libraries(lbm_test_support PUBLIC lbm_solver GTest::gmock)

add_executable(lbm_tests
  io/format_1_test.cpp
  io/grid_convergence_test.cpp
  io/mesh_test.cpp
  io/value_test.cpp
  kernels/collision_test.cpp
  kernels/index_test.cpp
  solver/accuracy_test.cpp
  solver/boundary_test.cpp
  solver/comfort_test.cpp
  solver/drag_test.cpp
  solver/duct_inlet_test.cpp
  solver/eddies_test.cpp
  solver/facets_test.cpp
  solver/geometry_test.cpp
  solver/partition_test.cpp
  solver/patch_test.cpp
  solver/refinement_test.cpp
  solver/sharp_edge_test.cpp
  solver/sparse_test.cpp
  solver/statistics_test.cpp
  solver/step_test.cpp
  solver/time_step_test.cpp
  solver/transport_test.cpp)
target_link_libraries(lbm_tests PRIVATE lbm_io lbm_test_support GTest::gtest_main)
# On small grids threads mostly wait for each other, so only the tests that compare sweeps use them.
set(threaded */Step.*:*/Sparse.*:*/Levels.*)
gtest_discover_tests(lbm_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST TEST_FILTER ${threaded})
gtest_discover_tests(lbm_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST TEST_FILTER -${threaded}
                     PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)

# scripts/fuzz links these; compiling them here keeps them in step with the code.
add_library(lbm_fuzz_targets OBJECT fuzz/targets.cpp)
target_link_libraries(lbm_fuzz_targets PRIVATE lbm_io)
target_compile_options(lbm_fuzz_targets PRIVATE -O0)

add_executable(lbm_rank_tests ranks/split_test.cpp)
target_link_libraries(lbm_rank_tests PRIVATE lbm_test_support)
# Lets Open MPI run as root, with more ranks than cores, and where there is no ssh.
set(mpi_settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                 OMPI_MCA_plm_rsh_agent= PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
# Eight ranks take long on a few cores, so they are spared the largest grids.
set(left_out_by_8 *SparseGrids*)
foreach(ranks 2 3 4 8)
  add_test(NAME ranks/split_test/${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:lbm_rank_tests> --gtest_brief=1
                   --gtest_filter=-${left_out_by_${ranks}})
  set_tests_properties(ranks/split_test/${ranks} PROPERTIES ENVIRONMENT "${mpi_settings}" PROCESSORS ${ranks} TIMEOUT 300)
endforeach()

# The program as users meet it. Debian's Python modules belong to the system's interpreter.
find_program(LBM_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(TRANSFORM python_tests REPLACE "[.]py$" "")
foreach(file ${python_tests})
  add_test(NAME ${file} COMMAND ${LBM_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file}.py)
  set_tests_properties(${file} PROPERTIES ENVIRONMENT LBM=$<TARGET_FILE:lbm>)
endforeach()
set(LBM_NEWEST_VTK_PYTHON "" CACHE FILEPATH "A Python with the newest vtk, h5py and pytest, to read snapshots with")
if(LBM_NEWEST_VTK_PYTHON)
  add_test(NAME newest_vtk/test_snapshots COMMAND ${LBM_NEWEST_VTK_PYTHON} -B -m pytest -q -p no:cacheprovider
                                                  ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_snapshots.py
                                                  -k "reach or vtk_finds or gives_vtk")
  set_tests_properties(newest_vtk/test_snapshots PROPERTIES ENVIRONMENT LBM=$<TARGET_FILE:lbm>)
endif()
add_test(NAME validation/quick
         COMMAND ${LBM_PYTHON} -B ${PROJECT_SOURCE_DIR}/scripts/validate --quick --lbm $<TARGET_FILE:lbm>)

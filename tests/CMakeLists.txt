find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(lbm_tests
  io/value_test.cpp
  kernels/collision_test.cpp
  kernels/index_test.cpp
  solver/accuracy_test.cpp
  solver/boundary_test.cpp
  solver/geometry_test.cpp
  solver/step_test.cpp
  solver/time_step_test.cpp
  support/plain_lbm.cpp
  support/scenes.cpp)
# The work is done in the libraries, so the tests are compiled for a short build.
target_compile_options(lbm_tests PRIVATE -O1)
target_link_libraries(lbm_tests PRIVATE lbm_io GTest::gmock GTest::gtest_main)
gtest_discover_tests(lbm_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

# The program as users meet it. Debian's Python modules belong to the system's interpreter.
find_program(LBM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(file cli/test_bad_input cli/test_results cli/test_snapshots test_structure)
  add_test(NAME ${file} COMMAND ${LBM_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file}.py)
  set_tests_properties(${file} PROPERTIES ENVIRONMENT LBM=$<TARGET_FILE:lbm>)
endforeach()

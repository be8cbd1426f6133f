add_executable(lbm
  bench_command.cpp
  device_choice.cpp
  history.cpp
  log.cpp
  main.cpp
  observers.cpp
  progress.cpp
  ranks.cpp
  run_command.cpp)
target_link_libraries(lbm PRIVATE lbm_io CLI11::CLI11 MPI::MPI_CXX nlohmann_json::nlohmann_json)

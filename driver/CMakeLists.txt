add_executable(lbm
  balances.cpp
  bench_command.cpp
  checkpointer.cpp
  conclusions.cpp
  history.cpp
  history_means.cpp
  log.cpp
  main.cpp
  observers.cpp
  opening.cpp
  placement.cpp
  progress.cpp
  run.cpp
  run_command.cpp
  signals.cpp
  surveys.cpp)
target_link_libraries(lbm PRIVATE lbm_io CLI11::CLI11 nlohmann_json::nlohmann_json)

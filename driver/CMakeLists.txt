add_executable(lbm
  balances.cpp
  bench_command.cpp
  case_checks.cpp
  check_command.cpp
  checkpointer.cpp
  conclusions.cpp
  disk_use.cpp
  forecast.cpp
  history.cpp
  history_means.cpp
  init_command.cpp
  log.cpp
  main.cpp
  observers.cpp
  opening.cpp
  placement.cpp
  plane_points.cpp
  progress.cpp
  report_command.cpp
  report_cuts.cpp
  run.cpp
  run_command.cpp
  signals.cpp
  surveys.cpp
  timing.cpp)
target_link_libraries(lbm PRIVATE lbm_io CLI11::CLI11)

# The templates are part of the program, so that `lbm init` works wherever that is copied to.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
foreach(file ${templates})
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND template_entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
configure_file(templates.cpp.in templates.cpp @ONLY)
target_sources(lbm PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/templates.cpp)

add_custom_command(TARGET lbm POST_BUILD COMMAND lbm schema > ${PROJECT_BINARY_DIR}/case.schema.json
                   BYPRODUCTS ${PROJECT_BINARY_DIR}/case.schema.json)

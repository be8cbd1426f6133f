add_library(lbm_run STATIC
  run/balances.cpp
  run/case_checks.cpp
  run/checkpointer.cpp
  run/controllers.cpp
  run/convergence.cpp
  run/derived_columns.cpp
  run/disk_use.cpp
  run/final_checks.cpp
  run/forecast.cpp
  run/history.cpp
  run/history_means.cpp
  run/log.cpp
  run/moved_inputs.cpp
  run/observers.cpp
  run/placement.cpp
  run/plane_points.cpp
  run/progress.cpp
  run/report_cuts.cpp
  run/report_views.cpp
  run/run.cpp
  run/run_folder.cpp
  run/samplers.cpp
  run/seen_surfaces.cpp
  run/signals.cpp
  run/solid_forces.cpp
  run/timing.cpp)
target_link_libraries(lbm_run PUBLIC lbm_io)

add_executable(lbm
  commands/bench_command.cpp
  commands/check_command.cpp
  commands/init_command.cpp
  commands/main.cpp
  commands/report_command.cpp
  commands/run_command.cpp
  commands/run_pool.cpp
  commands/study_command.cpp)
target_link_libraries(lbm PRIVATE lbm_run CLI11::CLI11)

# The templates are part of the program, so that `lbm init` works wherever that is copied to.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
foreach(file ${templates})
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND template_entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
configure_file(commands/templates.cpp.in templates.cpp @ONLY)
target_sources(lbm PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/templates.cpp)

add_custom_command(TARGET lbm POST_BUILD COMMAND lbm schema > ${PROJECT_BINARY_DIR}/case.schema.json
                   BYPRODUCTS ${PROJECT_BINARY_DIR}/case.schema.json)

add_library(lbm_io STATIC
  case/boundaries_section.cpp
  case/case.cpp
  case/document.cpp
  case/domain_section.cpp
  case/entry.cpp
  case/entry_values.cpp
  case/formula.cpp
  case/geometry_section.cpp
  case/grammar.cpp
  case/inflow.cpp
  case/mistakes.cpp
  case/output_sections.cpp
  case/probes_section.cpp
  case/quantity.cpp
  case/rule.cpp
  case/scalars_sections.cpp
  case/schema.cpp
  case/settings.cpp
  case/suggestion.cpp
  case/table_file.cpp
  case/turning.cpp
  case/wall_time.cpp
  case/zones_section.cpp
  checkpoints/checkpoint_file.cpp
  checkpoints/checkpoint_record.cpp
  checkpoints/checkpoint_series.cpp
  disk.cpp
  earlier_run/checkpoint_image.cpp
  earlier_run/earlier_run.cpp
  earlier_run/flow_image.cpp
  earlier_run/hdf_image.cpp
  earlier_run/vtk_image.cpp
  encoding.cpp
  hdf5/hdf5_node.cpp
  input_file.cpp
  meshes/mesh_builder.cpp
  meshes/mesh_formats.cpp
  meshes/obj.cpp
  meshes/ply.cpp
  meshes/stl.cpp
  pictures/chart.cpp
  pictures/html.cpp
  pictures/image.cpp
  preview/preview.cpp
  preview/views.cpp
  report/case_table.cpp
  report/column_name.cpp
  report/cut_figures.cpp
  report/cuts_file.cpp
  report/history_figures.cpp
  report/key_figures.cpp
  report/report.cpp
  results/file_list.cpp
  results/file_series.cpp
  results/hdf_snapshot.cpp
  results/history_file.cpp
  results/results_folder.cpp
  results/snapshot_series.cpp
  results/step_files.cpp
  results/summary.cpp
  results/table.cpp
  results/vtk_files.cpp
  scanner.cpp
  text_table.cpp)
target_compile_definitions(lbm_io PUBLIC LBM_VERSION="${PROJECT_VERSION}")
target_link_libraries(lbm_io
  PUBLIC lbm_solver nlohmann_json::nlohmann_json
  PRIVATE HDF5::HDF5 MPI::MPI_CXX PkgConfig::muparser yaml-cpp::yaml-cpp
          VTK::CommonCore VTK::CommonDataModel VTK::IOCore VTK::IOXML PNG::PNG)
# The prefix that VTK comes from may hold the headers of a serial HDF5.
target_include_directories(lbm_io SYSTEM BEFORE PRIVATE ${HDF5_INCLUDE_DIRS})

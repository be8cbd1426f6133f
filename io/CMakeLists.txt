find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(ZLIB 1.2.9 REQUIRED)

add_library(lbm_io STATIC
  case/boundaries_section.cpp
  case/case.cpp
  case/comparison_chains.cpp
  case/controls_section.cpp
  case/document.cpp
  case/domain_section.cpp
  case/entry.cpp
  case/entry_values.cpp
  case/expansion.cpp
  case/formula.cpp
  case/geometry_section.cpp
  case/grammar.cpp
  case/grammar_of_objects.cpp
  case/inflow.cpp
  case/mistakes.cpp
  case/output_sections.cpp
  case/places.cpp
  case/probes_section.cpp
  case/refine_section.cpp
  case/rotor_section.cpp
  case/rule.cpp
  case/scalars_sections.cpp
  case/schema.cpp
  case/settings.cpp
  case/solids_sections.cpp
  case/suggestion.cpp
  case/table_file.cpp
  case/turning.cpp
  case/wall_time.cpp
  case/zones_section.cpp
  checkpoints/checkpoint_file.cpp
  checkpoints/checkpoint_record.cpp
  checkpoints/checkpoint_series.cpp
  checkpoints/format_1.cpp
  earlier_run/earlier_run.cpp
  earlier_run/from_checkpoint.cpp
  earlier_run/from_hdf.cpp
  earlier_run/from_vtk.cpp
  earlier_run/from_vtu.cpp
  earlier_run/stored_flow.cpp
  files/disk.cpp
  files/input_file.cpp
  hdf5/cell_tables.cpp
  hdf5/hdf5_node.cpp
  meshes/cad_formats.cpp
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
  report/cut_figures.cpp
  report/cuts_file.cpp
  report/history_figures.cpp
  report/key_figures.cpp
  report/private_names.cpp
  report/report.cpp
  report/spectrum_figures.cpp
  results/cell_mesh.cpp
  results/file_list.cpp
  results/file_series.cpp
  results/gathered_vti.cpp
  results/growing_result.cpp
  results/hdf_cells.cpp
  results/hdf_snapshot.cpp
  results/history_file.cpp
  results/locked_file.cpp
  results/moves.cpp
  results/own_form.cpp
  results/results_folder.cpp
  results/seal.cpp
  results/snapshot_series.cpp
  results/spectra.cpp
  results/step_files.cpp
  results/summary.cpp
  results/table.cpp
  results/vtk_cells.cpp
  results/vtk_files.cpp
  text/column_name.cpp
  text/encoding.cpp
  text/quantity.cpp
  text/scanner.cpp
  text/table_fields.cpp
  text/table_parser.cpp
  text/text_table.cpp)
target_compile_definitions(lbm_io PUBLIC LBM_VERSION="${PROJECT_VERSION}")
target_link_libraries(lbm_io
  PUBLIC lbm_solver nlohmann_json::nlohmann_json
  PRIVATE HDF5::HDF5 ICU::i18n ICU::uc ZLIB::ZLIB MPI::MPI_CXX PkgConfig::muparser yaml-cpp::yaml-cpp
          VTK::CommonCore VTK::CommonDataModel VTK::CommonMath VTK::IOCore VTK::IOXML PNG::PNG)
# The prefix that VTK comes from may hold the headers of a serial HDF5.
target_include_directories(lbm_io SYSTEM BEFORE PRIVATE ${HDF5_INCLUDE_DIRS})

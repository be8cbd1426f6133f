add_library(lbm_solver STATIC
  boundary_list.cpp
  device/cpu_device.cpp
  device/host_memory.cpp
  device/$<IF:$<BOOL:${LBM_HAS_CUDA}>,gpu_device,no_gpu>.cpp
  expectations.cpp
  faces.cpp
  flow.cpp
  geometry/air.cpp
  geometry/cut_finder.cpp
  geometry/cuts.cpp
  geometry/mesh.cpp
  geometry/regions.cpp
  geometry/shapes.cpp
  geometry/shells.cpp
  geometry/sight.cpp
  geometry/voxels.cpp
  initial_fields.cpp
  memory_budget.cpp
  point_sampler.cpp
  setup.cpp
  simulation.cpp
  snapshot.cpp
  storage_choice.cpp
  text.cpp
  time_step.cpp)
target_link_libraries(lbm_solver PUBLIC lbm_kernels fmt::fmt)

#include "solver/flow.hpp"

namespace lbm {
namespace {

constexpr int steps_per_replay = 8;

const Kernels& kernels_for(const Device& device, Storage storage) {
  return device.kernels()[static_cast<std::size_t>(storage)];
}

/// Threads keep clear of each other's pages.
Index scratch_per_thread(const Kernels& kernels, const Grid& grid) {
  return round_up<Index>(kernels.scratch_bytes(grid), 4096);
}

Index source_bytes(Storage storage, bool has_sources) {
  return has_sources ? Medium::numbers_per_cell * number_bytes(storage) : 0;
}

std::vector<CellGroup> mark_boundary(std::vector<CellGroup> groups, const std::vector<BoundaryCell>& cells) {
  for (std::size_t number = 0; number < cells.size(); ++number) {
    CellGroup& group = groups[cells[number].offset / CellGroup::size];
    if (group.boundary == 0) group.first_boundary = static_cast<std::uint32_t>(number);
    group.boundary |= 1U << (cells[number].offset % CellGroup::size);
  }
  return groups;
}

}  // namespace

Index Flow::staging_bytes(const Grid& grid) {
  return round_up<Index>(std::clamp<Index>(grid.count(), Index{64} << 10, Index{32} << 20), 4096);
}

Index Flow::grid_bytes(const Device& device, Storage storage, const Grid& grid, bool has_sources) {
  const Kernels& kernels = kernels_for(device, storage);
  return 2 * kernels.field_bytes(grid) + device.queue().threads * scratch_per_thread(kernels, grid) +
         grid.padded_count() * source_bytes(storage, has_sources) +
         group_count(grid) * Index{sizeof(CellGroup)} + staging_bytes(grid);
}

Index Flow::boundary_bytes(const Device& device, Storage storage, const BoundaryList& boundary) {
  return std::ssize(boundary.cells) *
             (Index{sizeof(BoundaryCell)} + kernels_for(device, storage).correction_bytes) +
         std::ssize(boundary.links) * Index{sizeof(CutLink)};
}

Index Flow::bytes_per_update() const {
  return 2 * kernels_.cell_bytes + source_bytes(model_.storage, model_.has_sources);
}

Flow::Flow(Device& device, const Model& model, const Voxels& voxels, const BoundaryList& boundary)
    : device_(device),
      kernels_(kernels_for(device, model.storage)),
      queue_(device.queue()),
      model_(model),
      grid_(voxels.grid),
      air_cells_(static_cast<double>(voxels.air_cells)),
      inflow_(boundary.inflow),
      has_outlet_(std::any_of(boundary.outlets.begin(), boundary.outlets.end(),
                              [](const Outlet& outlet) { return outlet.cell_count > 0; })),
      buffers_{Buffer<char>(device, kernels_.field_bytes(grid_)),
               Buffer<char>(device, kernels_.field_bytes(grid_))},
      scratch_(device, queue_.threads * scratch_per_thread(kernels_, grid_)),
      sources_(device, grid_.padded_count() * source_bytes(model.storage, model.has_sources)),
      corrections_(device, std::ssize(boundary.cells) * kernels_.correction_bytes),
      groups_(device, mark_boundary(voxels.groups, boundary.cells)),
      cells_(device, boundary.cells),
      links_(device, boundary.links),
      outlets_(device, boundary.outlets),
      clock_(device, std::array{Clock{.ramp = smooth_ramp(0, model.ramp_steps)}}),
      field_totals_(device, 1),
      patch_totals_(device, model.patch_count),
      device_staging_(device, staging_bytes(grid_)),
      host_staging_(device.allocate_staging(staging_bytes(grid_))) {
  if (model.has_sources) model_.medium.vary(sources_.data(), grid_.padded_count());
  queue_.scratch = scratch_.data();
  queue_.scratch_bytes_per_thread = scratch_per_thread(kernels_, grid_);
  replay_ = device.record([this] {
    for (int step = 0; step < steps_per_replay; ++step) launch_step(step % 2);
  });
}

void Flow::launch_step(int from) const {
  const Field before = field(from);
  const Field after = field(1 - from);
  const ExchangeLinks exchange{before, after, model_.medium, boundary(), clock_.data()};
  const bool sweep_corrects = kernels_.correction_bytes > 0;
  if (sweep_corrects) launch(exchange);
  launch(Sweep{before, after, model_.medium, grid_.rows(), clock_.data()});
  if (!sweep_corrects) launch(exchange);
  launch(AdvanceClock{clock_.data(), has_outlet_ ? outlets_.data() : nullptr, model_.ramp_steps, inflow_,
                      air_cells_});
}

void Flow::advance(Index steps) {
  const Index end = step_ + steps;
  while (step_ < end) {
    if (current_ == 0 && end - step_ >= steps_per_replay) {
      replay_();
      step_ += steps_per_replay;
    } else {
      launch_step(current_);
      current_ = 1 - current_;
      ++step_;
    }
  }
}

std::optional<Cell> Flow::find_fault() {
  const Clock clock = clock_.download().front();
  if (clock.fault_mark == 0) return std::nullopt;
  if ((step_ - clock.step) % 2 != 0) current_ = 1 - current_;
  step_ = clock.step;
  return grid_.cell_at(static_cast<Index>(clock.fault_mark) - 1);
}

FieldTotals Flow::measure_field() {
  field_totals_.clear();
  launch(MeasureField{field(current_), model_.medium, clock_.data(), field_totals_.data()});
  return field_totals_.download().front();
}

std::vector<PatchTotals<ExactSum>> Flow::measure_links() {
  patch_totals_.clear();
  launch(MeasureLinks{field(current_), model_.medium, boundary(), clock_.data(), patch_totals_.data()});
  return patch_totals_.download();
}

/// Calls `work(task, on_device, on_host)` for stretches of the selection that fit the staging memory.
template <class T, class Work>
void Flow::in_pieces(const Selection& selection, Index values_per_cell, const Work& work) {
  const Index most_cells = device_staging_.bytes() / Index{sizeof(T)} / values_per_cell;
  for (Index done = 0; done < selection.count; done += most_cells) {
    CellTask task{field(current_), model_.medium, selection};
    task.selection.first += done;
    task.selection.count = std::min(most_cells, selection.count - done);
    work(task, reinterpret_cast<T*>(device_staging_.data()),
         std::span(static_cast<T*>(host_staging_.get()), task.selection.count * values_per_cell));
  }
}

template <class Task, class T>
void Flow::upload(const Selection& selection, const Piece<T>& fill) {
  in_pieces<T>(selection, 1, [&](const CellTask& task, T* on_device, std::span<T> on_host) {
    fill(task.selection.first, on_host);
    device_.copy(on_device, on_host.data(), static_cast<Index>(on_host.size_bytes()));
    launch(Task{task, on_device});
  });
}

template <class Task, class T>
void Flow::download(const Selection& selection, Index values_per_cell, const Piece<const T>& take) {
  in_pieces<T>(selection, values_per_cell, [&](const CellTask& task, T* on_device, std::span<T> on_host) {
    launch(Task{task, on_device});
    device_.copy(on_host.data(), on_device, static_cast<Index>(on_host.size_bytes()));
    take(task.selection.first, on_host);
  });
}

void Flow::write(const Selection& selection, const Piece<Sample>& fill) {
  upload<WriteSamples>(selection, fill);
}

void Flow::write_sources(const Selection& selection, const Piece<Source>& fill) {
  if (!model_.has_sources) throw std::logic_error("the flow has no room for sources");
  upload<WriteSources>(selection, fill);
}

void Flow::add_stress() {
  launch(AddStress{{field(current_), model_.medium, {.count = grid_.count()}}, field(1 - current_)});
  current_ = 1 - current_;
}

void Flow::read(const Selection& selection, const Piece<const Sample>& take) {
  download<ReadSamples, Sample>(selection, 1, take);
}

void Flow::read_populations(const Selection& selection, const Piece<const double>& take) {
  download<ReadPopulations, double>(selection, direction_count, take);
}

}  // namespace lbm

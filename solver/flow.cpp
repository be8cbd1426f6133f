#include "solver/flow.hpp"

namespace lbm {
namespace {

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

/// Returns how many lie in the inner rows.
Index put_inner_cells_first(BoundaryList& list, const Block& block) {
  std::vector<BoundaryCell> cells;
  std::vector<WallCell> walls;
  const auto take = [&, rows = inner_rows(block)](bool inner) {
    for (std::size_t i = 0; i < list.cells.size(); ++i) {
      if (rows.holds(block.grid.cell_at(list.cells[i].offset)) != inner) continue;
      cells.push_back(list.cells[i]);
      if (list.walls.body_count > 0) walls.push_back(list.walls.cells[i]);
    }
    return std::ssize(cells);
  };
  const Index inner_count = take(true);
  take(false);
  list.cells = std::move(cells);
  list.walls.cells = std::move(walls);
  return inner_count;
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

Index Flow::grid_bytes(const Device& device, Storage storage, const Grid& grid, const Setup& setup) {
  const bool has_means = setup.time.average_from.has_value();
  const Kernels& kernels = kernels_for(device, storage);
  return 2 * kernels.field_bytes(grid) + device.queue().threads * scratch_per_thread(kernels, grid) +
         grid.padded_count() * source_bytes(storage, setup.medium_varies()) +
         Transport::grid_bytes(grid, static_cast<int>(setup.scalars.size()), has_means) +
         group_count(grid) * Index{sizeof(CellGroup)} + staging_bytes(grid) +
         (has_means ? grid.count() * Index{sizeof(CellMeans::Record)} : 0);
}

Index Flow::boundary_bytes(const Device& device, Storage storage, const BoundaryList& boundary) {
  return std::ssize(boundary.cells) *
             (Index{sizeof(BoundaryCell)} + kernels_for(device, storage).correction_bytes) +
         std::ssize(boundary.links) * Index{sizeof(CutLink)} +
         std::ssize(boundary.walls.cells) * Index{sizeof(WallCell)} + Timetable::bytes(boundary.varying);
}

Index Flow::bytes_per_update() const {
  return 2 * launchpad_.kernels.cell_bytes + source_bytes(model_.storage, model_.has_sources);
}

Flow::Flow(Device& device, const Model& model, const Voxels& voxels, Lists lists)
    : device_(device),
      block_(voxels.block),
      launchpad_{kernels_for(device, model.storage), device.queue()},
      model_(model),
      inner_boundary_cells_(put_inner_cells_first(lists.boundary, block_)),
      buffers_{Buffer<char>(device, launchpad_.kernels.field_bytes(block_.grid)),
               Buffer<char>(device, launchpad_.kernels.field_bytes(block_.grid))},
      scratch_(device, launchpad_.queue.threads * scratch_per_thread(launchpad_.kernels, block_.grid)),
      sources_(device, block_.grid.padded_count() * source_bytes(model.storage, model.has_sources)),
      means_(device, model.averages_after ? block_.grid.count() * CellMeans::word_count : 0),
      corrections_(device, std::ssize(lists.boundary.cells) * launchpad_.kernels.correction_bytes),
      groups_(device, mark_boundary(voxels.groups, lists.boundary.cells)),
      cells_(device, lists.boundary.cells),
      links_(device, lists.boundary.links),
      walls_(device, lists.boundary.walls.cells),
      leak_sums_(device, 2 * lists.boundary.walls.body_count),
      refunds_(device, lists.boundary.walls.body_count),
      timetable_(device, std::move(lists.boundary.varying)),
      outlets_(device, std::ssize(lists.boundary.outlets)),
      outlet_sums_(device, outlets_.count()),
      clock_(device, 1),
      field_totals_(device, 1),
      patch_totals_(device, model.patch_count),
      cell_sums_(device, 1),
      device_staging_(device, staging_bytes(block_.grid)),
      host_staging_(device.allocate_staging(staging_bytes(block_.grid))),
      givens_(std::move(lists.givens)) {
  if (model.has_sources) model_.medium.vary(sources_.data(), block_.grid.padded_count());
  launchpad_.queue.scratch = scratch_.data();
  launchpad_.queue.scratch_bytes_per_thread = scratch_per_thread(launchpad_.kernels, block_.grid);

  const auto field = [&](int buffer) {
    return Field{buffers_[buffer].data(), {groups_.data()}, block_.grid, corrections_.data()};
  };
  const AdvanceClock advance{clock_.data(),
                             outlets_.data(),
                             static_cast<int>(outlets_.count()),
                             outlet_sums_.data(),
                             timetable_.signals(),
                             model.ramp_steps,
                             lists.boundary.inflow,
                             static_cast<double>(voxels.air_cells),
                             leaks()};
  const FlowParts parts{device, launchpad_, block_, model_.medium, clock_.data(), givens_};
  if (!lists.transport.scalars.empty())
    transport_ = std::make_unique<Transport>(parts, boundary(), model.body, lists.transport);
  if (!lists.zones.models.empty())
    zones_ =
        std::make_unique<ZoneForces>(parts, transport_ ? transport_->body_force() : model.body, lists.zones);
  stepper_ = std::make_unique<Stepper>(device, launchpad_, block_,
                                       Stepper::Parts{{field(0), field(1)},
                                                      model_.medium,
                                                      boundary(),
                                                      inner_boundary_cells_,
                                                      advance,
                                                      timetable_.tasks(links_.data(), clock_.data()),
                                                      zones_.get(),
                                                      transport_.get()});
  timetable_.connect(lists.boundary.outlets);
  restore(0, lists.boundary.outlets);
}

void Flow::advance(Index steps) {
  for (const Index end = step_ + steps; step_ < end;) {
    const Index sample_step = next_sample_step();
    const Index ready = givens_.prepare(step_, timetable_.prepare(step_, std::min(end, sample_step) - step_));
    stepper_->advance(step_, ready);
    step_ += ready;
    if (step_ == sample_step) take_sample();
  }
}

std::optional<Cell> Flow::find_fault() {
  const Clock clock = clock_.download().front();
  if (!block_.ranks.any(clock.fault_mark != 0)) return std::nullopt;
  struct Fault {
    Index step;
    Index cell;
  };
  Fault mine{std::numeric_limits<Index>::max(), 0};
  if (clock.fault_mark != 0) {
    if ((step_ - clock.step) % 2 != 0) stepper_->swap_fields();
    const Cell cell = block_.grid.cell_at(static_cast<Index>(clock.fault_mark) - 1);
    mine = {clock.step, block_.whole.box().number(block_.to_whole(cell))};
  }
  const std::vector<Fault> faults = block_.ranks.each(mine);
  const Fault first = *std::min_element(faults.begin(), faults.end(), [](const Fault& a, const Fault& b) {
    return std::pair(a.step, b.cell) < std::pair(b.step, a.cell);
  });
  step_ = first.step;
  return block_.whole.box().cell(first.cell);
}

void Flow::add_stress() {
  stepper_->fill_ghosts();
  launchpad_.launch(AddStress{
      {stepper_->field(), model_.medium, Selection::of(block_.own)}, cells_.data(), stepper_->spare_field()});
  stepper_->swap_fields();
}

void Flow::start() {
  if (zones_) zones_->push_and_sum(field());
  if (transport_) transport_->start(field());
}

void Flow::resume() {
  block_.ranks.agree();
  if (transport_) transport_->spread();
  if (zones_) zones_->push_and_sum(field());
}

FieldTotals Flow::measure_field() {
  field_totals_.clear();
  launchpad_.launch(
      MeasureField{stepper_->field(), model_.medium, block_.own, clock_.data(), field_totals_.data()});
  FieldTotals totals;
  for (const FieldTotals& some : block_.ranks.each(field_totals_.download().front())) {
    totals.density_excess.add(some.density_excess);
    totals.speed_squared.add(some.speed_squared);
    totals.largest_speed_squared = std::max(totals.largest_speed_squared, some.largest_speed_squared);
  }
  return totals;
}

std::vector<PatchTotals<ExactSum>> Flow::measure_links() {
  if (has_wall_model()) stepper_->fill_ghosts();
  patch_totals_.clear();
  launchpad_.launch(MeasureLinks{stepper_->field(), model_.medium, boundary(), clock_.data(), block_.origin,
                                 patch_totals_.data()});
  std::vector<PatchTotals<ExactSum>> totals = patch_totals_.download();
  block_.ranks.add_up(std::span(totals));
  return totals;
}

std::vector<WallSums> Flow::measure_walls() {
  const Buffer<WallSums> on_device(device_, model_.patch_count);
  if (has_wall_model()) {
    stepper_->fill_ghosts();
    launchpad_.launch(MeasureWalls{field(), boundary(), clock_.data(), on_device.data()});
  }
  std::vector<WallSums> sums = on_device.download();
  block_.ranks.add_up(std::span(sums));
  return sums;
}

Boundary Flow::boundary() const {
  return {cells_.data(),
          0,
          cells_.count(),
          links_.data(),
          outlets_.data(),
          has_wall_model() ? walls_.data() : nullptr,
          static_cast<float>(model_.viscosity),
          leaks()};
}

WallLeaks Flow::leaks() const {
  return {leak_sums_.data(), leak_sums_.data() + refunds_.count(), refunds_.data(),
          static_cast<int>(refunds_.count())};
}

std::vector<double> Flow::wall_state() const {
  std::vector<ExactSum> sums = leak_sums_.download();
  block_.ranks.add_up(std::span(sums));
  std::vector<double> state = refunds_.download();
  for (Index body = 0; body < refunds_.count(); ++body)
    state.push_back(sums[refunds_.count() + body].value());
  return state;
}

void Flow::restore_walls(const std::vector<double>& state) {
  if (std::ssize(state) != leak_sums_.count()) return;
  std::vector<ExactSum> sums(state.size());
  for (Index i = refunds_.count(); i < leak_sums_.count() && block_.ranks.is_first(); ++i)
    sums[i].add(state[i]);
  device_.copy(leak_sums_.data(), sums.data(), leak_sums_.bytes());
  device_.copy(refunds_.data(), state.data(), refunds_.bytes());
}

CellSums Flow::measure_cells(const Selection& selection) {
  cell_sums_.clear();
  launchpad_.launch(MeasureCells{{{stepper_->field(), model_.medium, selection}}, cell_sums_.data()});
  return block_.ranks.sum(cell_sums_.download().front());
}

void Flow::interpolate(const Neighbour* neighbours, const Index* starts, Index count, Sample* samples) {
  stepper_->fill_ghosts();
  launchpad_.launch(
      Interpolate{stepper_->field(), model_.medium, {}, neighbours, starts, count, samples, nullptr});
}

void Flow::interpolate(const Neighbour* neighbours, const Index* starts, Index count,
                       Statistics* statistics) {
  fill_mean_ghosts();
  launchpad_.launch(Interpolate{stepper_->field(), model_.medium, mean_field(), neighbours, starts, count,
                                nullptr, statistics});
}

void Flow::interpolate(const Neighbour* neighbours, const Index* starts, Index count, bool of_means,
                       double* values) {
  block_.ranks.agree();
  if (of_means) transport_->fill_mean_ghosts();
  const ScalarField& scalars = transport_->scalars();
  const Arrays arrays{scalars.array(of_means ? scalars.mean(0) : scalars.value(0)), scalars.stride,
                      scalars.scalar_count};
  launchpad_.launch(InterpolateValues{block_.grid, arrays, neighbours, starts, count, values});
}

void Flow::restore(Index step, const std::vector<Outlet>& outlets) {
  step_ = step;
  const Clock clock{.step = step, .ramp = smooth_ramp(step, model_.ramp_steps)};
  device_.copy(clock_.data(), &clock, sizeof clock);
  device_.copy(outlets_.data(), outlets.data(), outlets_.bytes());
  timetable_.prepare(step, 1);
  givens_.prepare(step, 1);
  stepper_->update_drives();
}

}  // namespace lbm

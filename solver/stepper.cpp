#include "solver/stepper.hpp"

namespace lbm {
namespace {

constexpr int steps_per_replay = 12;

/// The rows of `outer` that are not in `inner`, which lies within it.
std::vector<Rows> rows_between(const Rows& inner, const Rows& outer) {
  std::vector<Rows> pieces{{outer.y_begin, outer.y_end, outer.z_begin, inner.z_begin},
                           {outer.y_begin, inner.y_begin, inner.z_begin, inner.z_end},
                           {inner.y_end, outer.y_end, inner.z_begin, inner.z_end},
                           {outer.y_begin, outer.y_end, inner.z_end, outer.z_end}};
  std::erase_if(pieces, [](const Rows& rows) { return rows.count() == 0; });
  return pieces;
}

/// A CPU that sweeps cannot move messages on, so it pauses once to do that.
std::vector<Rows> with_pause(const Rows& rows) {
  const int z = rows.z_begin + (rows.z_end - rows.z_begin) / 4;
  return rows_between({rows.y_begin, rows.y_end, z, z}, rows);
}

Boundary stretch(Boundary boundary, Index first, Index end) {
  boundary.first_cell = first;
  boundary.cell_count = end - first;
  return boundary;
}

}  // namespace

Rows inner_rows(const Block& block) {
  Box inner = block.own;
  for (int axis = 1; axis < 3; ++axis) {
    if (inner.begin[axis] > 0) ++inner.begin[axis];
    if (inner.end[axis] < block.grid.cells[axis]) --inner.end[axis];
  }
  return inner.overlap(block.own).rows();
}

Stepper::Stepper(Device& device, const Launchpad& launchpad, const Block& block, const Parts& parts)
    : device_(device),
      launchpad_(launchpad),
      ranks_(block.ranks),
      parts_(parts),
      inner_{"sweep", {block.own.rows()}, stretch(parts.boundary, 0, parts.inner_boundary_cells)},
      outer_{
          "outer sweep", {}, stretch(parts.boundary, parts.inner_boundary_cells, parts.boundary.cell_count)},
      read_records_([this](const Selection& cells, void* records) {
        launchpad_.launch(ReadRecords{{field(), {}, cells}, records});
      }),
      write_records_([this](const Selection& cells, void* records) {
        launchpad_.launch(WriteRecords{{field(), {}, cells}, records});
      }),
      outlet_sums_(device, launchpad, block.ranks, parts.advance.sums,
                   parts.advance.outlet_count * Index{sizeof(OutletSums)}),
      leak_sums_(device, launchpad, block.ranks, parts.advance.leaks.last,
                 parts.advance.leaks.count * Index{sizeof(ExactSum)}),
      timer_(device) {
  if (ranks_.count() == 1) return;
  ghosts_ = std::make_unique<GhostExchange>(device, block, launchpad.kernels.cell_bytes);
  const Rows inner = sweep_gathers() ? inner_rows(block) : block.own.rows();
  const Box all = sweep_gathers() ? block.own : block.own.grown({1, 1, 1}).overlap(block.grid.box());
  inner_.name = "inner sweep";
  inner_.rows = device.is_gpu() && inner.count() > 0 ? std::vector{inner} : with_pause(inner);
  outer_.rows = rows_between(inner, all.rows());
}

void Stepper::advance(Index from_step, Index steps) {
  ranks_.agree();
  if (parts_.transport != nullptr) phase_ = static_cast<int>(from_step % parts_.transport->steps());
  if (steps > 0 && timer_.is_due()) {
    timer_.start();
    for (int timed = 0; timed < 3 && steps > 0; ++timed, --steps) launch_step();
    timer_.stop();
  }
  for (; ghosts_ && steps > 0; --steps) launch_step();
  for (; steps > 0; steps -= steps_per_replay)
    replay(static_cast<int>(lesser<Index>(steps, steps_per_replay)));
}

void Stepper::count_steps(int steps) {
  current_ = (current_ + steps) % 2;
  if (parts_.transport != nullptr) phase_ = (phase_ + steps) % parts_.transport->steps();
}

void Stepper::replay(int steps) {
  std::function<void()>& recorded = replays_[{current_, phase_, steps}];
  if (!recorded) {
    recorded = device_.record([this, steps] {
      const std::pair start(current_, phase_);
      for (int step = 0; step < steps; ++step) launch_step();
      std::tie(current_, phase_) = start;
    });
  }
  recorded();
  count_steps(steps);
}

void Stepper::launch_step() {
  ghosts_ ? launch_with_exchange() : launch_zone(inner_);
  if (!sweep_gathers()) launch_links(parts_.boundary);
  launchpad_.launch(parts_.advance);
  update_drives();
  timer_.lap("clock", Phase::boundaries);
  count_steps(1);
  launch_sources();
}

void Stepper::launch_sources() {
  ZoneForces* const zones = parts_.zones;
  if (zones != nullptr) zones->control_fans();
  if (parts_.transport != nullptr && phase_ == 0) {
    if (zones != nullptr) zones->push(field());
    parts_.transport->advance(field());
    timer_.lap("scalars", Phase::scalars);
  }
  if (zones == nullptr) return;
  zones->push_and_sum(field());
  timer_.lap("zones", Phase::boundaries);
}

void Stepper::launch_with_exchange() {
  std::vector<SharedSums*> sums{&outlet_sums_, &leak_sums_};
  if (parts_.zones != nullptr) sums.push_back(&parts_.zones->shared_sums());
  if (outlet_sums_.is_needed())
    launchpad_.launch(MeasureOutlets{field(), parts_.medium, parts_.boundary, parts_.advance.sums});
  for (SharedSums* some : sums) some->pack();
  ghosts_->pack(read_records_);
  timer_.lap("pack", Phase::exchange);

  // A GPU goes straight on to the inner rows, while its host sees to the messages.
  const bool runs_ahead = device_.is_gpu() && !ghosts_->has_row_ends();
  if (runs_ahead) launch_zone(inner_);
  ghosts_->post();
  const double posted = timer_.host_seconds();
  for (SharedSums* some : sums) some->post();
  if (!runs_ahead) {
    ghosts_->receive(Halo::row_ends);
    unpack(Halo::row_ends);
    launch_zone(inner_);
  }

  ghosts_->receive(Halo::rim);
  for (SharedSums* some : sums) some->wait_and_unpack();
  timer_.note_messages(posted);
  unpack(Halo::rim);
  launch_zone(outer_);
}

void Stepper::unpack(Halo::Kind kind) {
  ghosts_->unpack(kind, write_records_);
  if (parts_.zones != nullptr) parts_.zones->push(field());
  timer_.lap("wait and unpack", Phase::exchange);
}

void Stepper::launch_zone(const Zone& zone) {
  if (sweep_gathers()) launch_links(zone.boundary);
  for (const Rows& rows : zone.rows) {
    launchpad_.launch(Sweep{field(), spare_field(), parts_.medium, rows, parts_.advance.clock});
    if (ghosts_) ghosts_->nudge();
  }
  timer_.lap(zone.name, Phase::sweep);
}

void Stepper::launch_links(const Boundary& boundary) {
  if (boundary.cell_count == 0) return;
  launchpad_.launch(ExchangeLinks{field(), spare_field(), parts_.medium, boundary, parts_.advance.clock,
                                  ghosts_ ? nullptr : parts_.advance.sums});
  timer_.lap("links", Phase::boundaries);
}

void Stepper::update_drives() {
  for (const UpdateDrives& update : parts_.updates) launchpad_.launch(update);
}

void Stepper::fill_ghosts() {
  ranks_.agree();
  if (!ghosts_) return;
  ghosts_->fill(read_records_, write_records_);
  if (parts_.zones != nullptr) parts_.zones->push(field());
}

}  // namespace lbm

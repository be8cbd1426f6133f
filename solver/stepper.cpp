#include "solver/stepper.hpp"

namespace lbm {
namespace {

constexpr int steps_per_replay = 8;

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
      shared_sums_(device.allocate_staging(sums_bytes())),
      sum_messages_(block.ranks),
      timer_(device) {
  if (ranks_.count() == 1) {
    replay_ = device.record([this] {
      for (int step = 0; step < steps_per_replay; ++step) launch_step();
    });
    return;
  }
  ghosts_ = std::make_unique<GhostExchange>(device, launchpad, block);
  const Rows inner = sweep_gathers() ? inner_rows(block) : block.own.rows();
  const Box all = sweep_gathers() ? block.own : block.own.grown({1, 1, 1}).overlap(block.grid.box());
  inner_.name = "inner sweep";
  inner_.rows = device.is_gpu() && inner.count() > 0 ? std::vector{inner} : with_pause(inner);
  outer_.rows = rows_between(inner, all.rows());
}

void Stepper::advance(Index steps) {
  ranks_.agree();
  if (steps > 0 && timer_.is_due()) {
    timer_.start();
    // Two, so that replays can go on from the same field.
    for (int timed = 0; timed < 2 && steps > 0; ++timed, --steps) launch_step();
    timer_.stop();
  }
  while (steps > 0) {
    const bool replays = replay_ && current_ == 0 && steps >= steps_per_replay;
    replays ? replay_() : launch_step();
    steps -= replays ? steps_per_replay : 1;
  }
}

void Stepper::launch_step() {
  ghosts_ ? launch_with_exchange() : launch_zone(inner_);
  if (!sweep_gathers()) launch_links(parts_.boundary);
  launchpad_.launch(parts_.advance);
  update_drives();
  timer_.lap("clock", Phase::boundaries);
  swap_fields();
}

void Stepper::launch_with_exchange() {
  OutletSums* const sums = parts_.advance.outlet_count > 0 ? parts_.advance.sums : nullptr;
  if (sums != nullptr) {
    launchpad_.launch(MeasureOutlets{field(), parts_.medium, parts_.boundary, sums});
    launchpad_.launch(CopyWords{shared_sums_.get(), sums, sums_bytes()});
  }
  ghosts_->pack(field());
  timer_.lap("pack", Phase::exchange);

  // A GPU goes straight on to the inner rows, while its host sees to the messages.
  const bool runs_ahead = device_.is_gpu() && !ghosts_->has_row_ends();
  if (runs_ahead) launch_zone(inner_);
  ghosts_->post();
  const double posted = timer_.host_seconds();
  if (sums != nullptr) sum_messages_.add_up(shared_sums_.get(), sums_bytes());
  if (!runs_ahead) {
    ghosts_->receive(Halo::row_ends);
    ghosts_->unpack(Halo::row_ends, field());
    timer_.lap("wait and unpack", Phase::exchange);
    launch_zone(inner_);
  }

  ghosts_->receive(Halo::rim);
  sum_messages_.wait();
  timer_.note_messages(posted);
  ghosts_->unpack(Halo::rim, field());
  if (sums != nullptr) launchpad_.launch(CopyWords{sums, shared_sums_.get(), sums_bytes()});
  timer_.lap("wait and unpack", Phase::exchange);
  launch_zone(outer_);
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
  if (ghosts_) ghosts_->fill(field());
}

}  // namespace lbm

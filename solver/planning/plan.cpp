#include "solver/planning/plan.hpp"

#include "solver/boundaries/boundaries.hpp"
#include "solver/boundaries/wall_cells.hpp"
#include "solver/planning/flow_diagnostics.hpp"
#include "solver/planning/level_placement.hpp"
#include "solver/planning/load_balance.hpp"
#include "solver/planning/overlaps.hpp"
#include "solver/planning/passages.hpp"
#include "solver/solids/wall_elements.hpp"

namespace lbm {
namespace {

std::vector<Vec3> centres_of_outlets(const std::vector<BoundaryValues>& boundary_values) {
  std::vector<Vec3> centres;
  for (const BoundaryValues& imposed : boundary_values) {
    if (imposed.role() == Role::pressure) centres.push_back(imposed.extent().centre());
  }
  return centres;
}

/// Collective. Whether no air reaches one.
bool has_shut_outlet(const Setup& setup, const VoxelLevels& levels, const std::vector<LinkList>& links) {
  std::vector<Index> sites(setup.boundaries.size());
  for (int index = 0; index < std::ssize(sites); ++index) {
    for (const int patch : levels.front().patches().of_boundary(index)) {
      for (const LinkList& list : links) sites[index] += std::ssize(list.sites[patch]);
    }
    sites[index] += setup.boundaries[index].type == BoundaryType::outlet ? 0 : 1;
  }
  levels.front().block.ranks.add_up(std::span(sites));
  return std::ranges::count(sites, 0) > 0;
}

/// From the numbers that geometry gives its cells.
void turn_to_stored_offsets(const Voxels& voxels, LevelLists& lists) {
  const auto turn = [&](Index& number) { number = voxels.stored_offset(number); };
  for (BoundaryCell& cell : lists.boundary.cells) turn(cell.offset);
  for (WallCell& wall : lists.boundary.walls.cells) turn(wall.sample);
  for (BoundaryCell& cell : lists.transport.conditions.port_cells) turn(cell.offset);
  for (ConditionSite& site : lists.transport.conditions.sites) {
    if (site.kind == SiteKind::wall) turn(site.film.sample);
  }
  std::ranges::for_each(lists.transport.conditions.offsets, turn);
  std::ranges::for_each(lists.zones.offsets, turn);
}

}  // namespace

Plan::Plan(Setup&& setup, Device& device, const Ranks& ranks) : setup_(std::move(setup)), device_(device) {
  if (setup_.control_outputs) setup_.control_outputs->rehearse();
  if (!setup_.turning_frame) check_turning_parts(setup_);
  const auto geometry = std::make_shared<const Geometry>(setup_);
  place_levels(setup_, *geometry, device, ranks);
  voxels_ = voxelize_evenly(setup_, geometry, ranks, diagnostics_);
  // Of a turning grid, only the geometry is news.
  Diagnostics told_already;
  Diagnostics& diagnostics = setup_.turning_frame ? told_already : diagnostics_;
  if (!setup_.turning_frame) turning_regions_ = place_turning_regions(setup_, voxels_);
  std::vector<LinkList> links;
  for (const Voxels& voxels : voxels_) links.push_back(list_links(voxels));
  thermal_plan_ = plan_solids(setup_, voxels_);
  Forcing forcing{.levels = voxels_, .solids = thermal_plan_.get()};
  if (!setup_.time.kept) refuse_closed_gaps(setup_, voxels_, has_shut_outlet(setup_, voxels_, links));
  find_forcing(links, {}, forcing, diagnostics);
  warn_of_uncorrected_past(setup_, voxels_, forcing.boundary_values, ambient_, diagnostics);
  scales_ = estimate_scales_of_run(setup_, forcing);
  schedule_ = plan_time(setup_, scales_, diagnostics);
  diagnose_forcing(setup_, forcing, diagnostics);

  const Units units{setup_.domain.cell_size, schedule_.time_step, setup_.fluid.density, ambient_.pressure};
  for (Voxels& voxels : voxels_)
    levels_.push_back({voxels, units.on_level(voxels.level(), voxels.block.lattice.thickness())});
  find_overlaps();
  std::vector<InterfaceFaceList> faces = list_interfaces(links);
  // The interfaces change what the links next to them carry.
  if (voxels_.size() > 1) find_forcing(links, faces, forcing, told_already);
  outlet_centres_ = centres_of_outlets(forcing.boundary_values);
  if (thermal_plan_) add_wall_elements(setup_, voxels_, forcing.conditions, *thermal_plan_, diagnostics_);
  list_forcing(std::move(links), std::move(forcing), std::move(faces));
  for (int level = 0; level < setup_.level_count(); ++level) finish_lists(level);
}

void Plan::find_forcing(std::vector<LinkList>& links, std::span<const InterfaceFaceList> faces,
                        Forcing& forcing, Diagnostics& diagnostics) {
  forcing.boundary_values = make_boundary_values(setup_, voxels_, links, diagnostics);
  ambient_ = find_ambient(setup_, voxels_, forcing.boundary_values);
  if (setup_.turning_frame) ambient_.temperature = setup_.turning_frame->ambient_temperature;
  forcing.ambient = ambient_;
  set_gauge_pressures(setup_, ambient_, forcing.boundary_values);
  forcing.zones = place_zones(setup_, voxels_);
  forcing.conditions =
      find_scalar_conditions(setup_, voxels_, links, forcing.boundary_values, forcing.zones, faces,
                             thermal_plan_ ? thermal_plan_->coupling : WallCoupling{});
}

void Plan::find_overlaps() {
  if (setup_.turning_frame) levels_.back().overlap = setup_.turning_frame->overlap;
  for (const TurningRegion& region : turning_regions_) {
    const auto& [level, foreign, fringe, idle] = region.overlap;
    Overlap& all = levels_[level].overlap;
    all = {level, all.foreign.with(foreign), all.fringe.with(fringe), all.idle.with(idle)};
  }
  std::ranges::for_each(levels_, mask_overlap);
}

Setup Plan::setup_of(const TurningRegion& region) const {
  Setup turning = turning_setup(setup_, voxels().patches(), region, conditions_);
  turning.time.kept = {schedule_.time_step, schedule_.ramp_steps, schedule_.transport_steps,
                       ambient_.pressure};
  TurningFrame& frame = turning.turning_frame.value();
  frame.ambient_temperature = ambient_.temperature;
  for (const TransportPlan::Carried& scalar : levels_.front().lists.transport.scalars)
    frame.scalar_scales.push_back(scalar.scale);
  return turning;
}

void Plan::take_in(const TurningRegion& region, const Plan& turning) {
  diagnostics_.add(turning.diagnostics());
  const Voxels& own = turning.voxel_levels().back();
  const Index counted = own.active_cells - turning.setup().turning_frame.value().overlap.foreign.count();
  displaced_cells_ +=
      static_cast<double>(region.overlap.foreign.count() - counted) * own.block.lattice.volume_share();
}

std::vector<InterfaceFaceList> Plan::list_interfaces(std::vector<LinkList>& links) {
  std::vector<InterfaceFaceList> faces;
  for (std::size_t level = 0; level + 1 < voxels_.size(); ++level) {
    const Voxels& coarse = voxels_[level];
    const Voxels& fine = voxels_[level + 1];
    const LevelPair pair(setup_, coarse, fine);
    const PortList ports = list_ports(pair);
    levels_[level].lists.interface =
        list_interface(pair, ports, coarse, fine, links[level], links[level + 1]);
    if (!setup_.scalars.empty()) faces.push_back(list_interface_faces(pair, ports, coarse, fine));
  }
  return faces;
}

void Plan::list_forcing(std::vector<LinkList> links, Forcing forcing, std::vector<InterfaceFaceList> faces) {
  const double horizon = setup_.time.end.value_or(static_cast<double>(schedule_.steps) * schedule_.time_step);
  time_table_ = std::make_unique<TimeTable>(device_, schedule_, ranks(), horizon);
  TimeTable& time_table = *time_table_;
  boundary_controls_ =
      impose_boundary_values(setup_, voxels_, links, std::move(forcing.boundary_values), units(), time_table);
  for (const ScalarCondition& condition : forcing.conditions.front().all)
    conditions_.push_back({condition.name,
                           condition.boundary,
                           condition.patch,
                           condition.zone,
                           condition.is_coupled,
                           {},
                           condition.weight,
                           condition.area,
                           condition.share});
  for (int level = 0; level < setup_.level_count(); ++level) {
    auto& [voxels, units, work, lists, overlap] = levels_[level];
    LinkList own = std::move(links[level]);
    WallList walls = list_walls(setup_, voxels, own);
    give_wall_laws(own.cells, walls.cells, forcing.conditions[level]);
    lists.boundary = {std::move(own.cells), std::move(own.links), std::move(own.open_shares),
                      std::move(walls)};
    lists.zones = list_zones(setup_, voxels.block, forcing.zones[level], units, time_table);
    if (setup_.turning_frame && level + 1 == setup_.level_count())
      lists.frame.emplace(setup_, voxels.block, units, time_table);
    const CellMask stepped{(lists.stepped_groups.empty() ? voxels.groups : lists.stepped_groups).data()};
    lists.transport = plan_transport(setup_, voxels_, level, stepped, std::move(forcing.conditions[level]),
                                     forcing.zones[level], schedule_, units, time_table);
    if (thermal_plan_) lists.transport.element_count = std::ssize(thermal_plan_->elements);
    if (level < std::ssize(faces)) lists.transport.registered_cells = faces[level].coarse.offsets;
    if (level > 0 && !faces.empty()) lists.transport.interface = std::move(faces[level - 1]);
  }
  // What one level brings reaches all.
  for (std::size_t scalar = 0; scalar < setup_.scalars.size(); ++scalar) {
    double scale = setup_.turning_frame ? setup_.turning_frame->scalar_scales[scalar] : 0;
    for (const LevelPlan& level : levels_)
      scale = std::max(scale, level.lists.transport.scalars[scalar].scale);
    for (LevelPlan& level : levels_) level.lists.transport.scalars[scalar].scale = scale;
  }
}

void Plan::finish_lists(int level) {
  auto& [voxels, units, work, lists, overlap] = levels_[level];
  if (setup_.follows_air && setup_.medium_varies() && !setup_.heat && !setup_.sources &&
      !setup_.turning_frame)
    lists.varied_cells.emplace(voxels.block.grid, lists.zones.offsets);
  turn_to_stored_offsets(voxels, lists);

  std::vector<Index>& corrected = lists.corrected;
  for (const BoundaryCell& cell : lists.boundary.cells) corrected.push_back(cell.offset);
  if (const std::optional<InterfaceList>& finer = lists.interface) {
    for (const RimCell& cell : finer->rim) corrected.push_back(cell.offset);
    for (const Index place : finer->walled_cells) {
      lists.walled_rim.cells.push_back(lists.boundary.cells[place]);
      if (lists.boundary.walls.region_count > 0)
        lists.walled_rim.walls.cells.push_back(lists.boundary.walls.cells[place]);
    }
  }
  if (const std::optional<InterfaceList>& coarser = levels_[std::max(level - 1, 0)].lists.interface;
      coarser && level > 0) {
    for (const BorderCell& cell : coarser->border) corrected.push_back(cell.offset);
  }
  const Index walls = std::ssize(lists.boundary.cells);
  work = static_cast<double>(voxels.active_cells +
                             ranks().sum(wall_cost * walls + border_cost * (std::ssize(corrected) - walls)));
  std::ranges::sort(corrected);
  corrected.erase(std::unique(corrected.begin(), corrected.end()), corrected.end());
  leave_to_other_grids(levels_[level]);
}

void Plan::set_schedule(Schedule schedule) {
  schedule_ = std::move(schedule);
  schedule_.follow_legs(setup_.time);
  for (LevelPlan& level : levels_)
    level.units.time = std::ldexp(schedule_.present_step(), -level.voxels.level());
}

double Plan::counted_cells(double steps_per_level) const {
  if (voxels_.size() == 1) return setup_.domain.cell_count();
  double cells = 0;
  for (const Voxels& voxels : voxels_)
    cells += static_cast<double>(voxels.active_cells) * std::pow(steps_per_level, voxels.level());
  return cells;
}

double Plan::work_per_step() const {
  double work = 0;
  for (const LevelPlan& level : levels_) work += std::ldexp(level.work, level.voxels.level());
  return work;
}

MemoryLoad Plan::memory_load(Storage storage, const HostLoad& host) const {
  MemoryLoad load{{}, host};
  for (const auto& [voxels, units, work, lists, overlap] : levels_) {
    const Index bytes =
        Boundaries::bytes(device_.kernels_for(storage), lists.boundary, std::ssize(lists.corrected)) +
        lists.zones.bytes() + lists.transport.sparse_bytes() +
        (lists.interface ? lists.interface->bytes(number_bytes(storage)) : 0);
    load.levels.push_back({voxels.block, Occupancy::of(voxels), static_cast<double>(bytes)});
  }
  load.levels.front().lists += static_cast<double>(time_table_->bytes());
  for (const VaryingBoundary& each : boundary_controls_.varying)
    load.levels.front().lists += static_cast<double>(each.bytes());
  return load;
}

}  // namespace lbm

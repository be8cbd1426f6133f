#include "solver/plan.hpp"

#include "solver/boundaries/wall_cells.hpp"
#include "solver/geometry/edge_links.hpp"
#include "solver/initial_fields.hpp"

namespace lbm {
namespace {

std::vector<Vec3> outlet_centres(const std::vector<Drive>& drives) {
  std::vector<Vec3> centres;
  for (const Drive& drive : drives) {
    if (drive.role() == Role::pressure) centres.push_back(0.5 * (drive.extent().min + drive.extent().max));
  }
  return centres;
}

}  // namespace

Plan::Plan(Setup&& setup, Device& device, const Ranks& ranks, Storage storage)
    : setup_(std::move(setup)),
      device_(device),
      storage_(storage),
      voxels_(voxelize(setup_, setup_.block(ranks), remarks_)) {
  LinkList links;
  Forcing forcing{voxels_};
  const auto find_forcing = [&](Remarks& remarks) {
    links = list_links(voxels_);
    forcing.drives = make_drives(setup_, voxels_, links, remarks);
    forcing.zones = place_zones(setup_, voxels_);
    forcing.agents = find_agents(setup_, voxels_, links, forcing.drives, forcing.zones);
  };
  find_forcing(remarks_);
  expected_ = expect_whole_run(setup_, forcing);
  schedule_ = plan_time(setup_, expected_, remarks_);
  // Only the expected speeds tell whether the walls are resolved, and new links renumber the others.
  if (Remarks unused; schedule_.has_wall_model && cut_links_round_edges(voxels_)) find_forcing(unused);
  units_ = {setup_.domain.cell_size, schedule_.time_step, setup_.fluid.density};
  outlet_centres_ = outlet_centres(forcing.drives);
  const Flow::Lists& lists = lists_.emplace(list_forcing(std::move(links), std::move(forcing)));
  list_bytes_ = Flow::boundary_bytes(device, storage, lists.boundary) + lists.zones.bytes() +
                lists.transport.sparse_bytes();
}

Flow::Lists Plan::list_forcing(LinkList links, Forcing forcing) {
  const double horizon = setup_.time.end.value_or(static_cast<double>(schedule_.steps) * units_.time);
  GivenTable givens(device_, units_.time, horizon);
  WallList walls = schedule_.has_wall_model ? list_walls(setup_, voxels_, links) : WallList{};
  BoundaryList boundary =
      list_boundary(setup_, voxels_, std::move(links), std::move(forcing.drives), units_, horizon);
  boundary.walls = std::move(walls);
  outlet_names_ = boundary.outlet_names;
  for (const Agent& agent : forcing.agents.all)
    agents_.push_back({agent.name, agent.boundary, agent.patch, agent.zone});
  ZoneList zones = list_zones(setup_, block(), forcing.zones, units_, givens);
  TransportPlan transport =
      plan_transport(setup_, voxels_, std::move(forcing.agents), forcing.zones, schedule_, units_, givens);
  return {std::move(boundary), std::move(zones), std::move(transport), std::move(givens)};
}

void Plan::put_initial_state(Flow& flow) {
  if (setup_.medium_varies()) set_sources(flow, setup_, setup_.sources.value_or(Sources{}), voxels_, units_);
  set_initial_state(flow, setup_, voxels_, units_, outlet_centres_);
  setup_.initial = {};
}

}  // namespace lbm

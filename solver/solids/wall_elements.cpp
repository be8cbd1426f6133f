#include "solver/solids/wall_elements.hpp"

#include <numeric>

#include "solver/radiation/sunlight.hpp"
#include "solver/solids/conducting_parts.hpp"
#include "solver/solids/layered_walls.hpp"

namespace lbm {
namespace {

double emissivity_of(const Setup& setup, const Patches::Patch& patch) {
  if (patch.boundary != Patches::no_boundary) {
    const BoundaryCondition& wall = setup.boundaries[patch.boundary];
    if (wall.emissivity) return *wall.emissivity;
    if (has_layers(wall)) return wall.heat->layers.front().material.emissivity;
  }
  if (patch.surface < face_count) return usual_emissivity;
  const Part& part = setup.parts[patch.surface - face_count];
  return part.emissivity.value_or(part.conductor ? part.conductor->material.emissivity : usual_emissivity);
}

class ElementMaker {
 public:
  ElementMaker(const Setup& setup, const VoxelLevels& levels, std::vector<ScalarConditions>& conditions,
               ThermalPlan& plan)
      : setup_(setup),
        levels_(levels),
        patches_(levels.front().patches()),
        conditions_(conditions),
        plan_(plan),
        surfels_(plan.surfels.emplace(setup, levels, wanted_patches())) {}

  void make() {
    const std::vector<double> site_areas = find_surfels_of_sites();
    std::vector<int> panels =
        surfels_.group_in_panels(std::clamp(4 * std::sqrt(active_cells_in(levels_)), 600.0, 4096.0));
    merge_dry_panels(site_areas, panels);
    list_elements(panels);
    site_areas_.resize(plan_.elements.size());
    for (int surfel = 0; surfel < surfels_.count(); ++surfel)
      site_areas_[plan_.element_of[surfel]] += site_areas[surfel];
    attach_to_parts();
    start_conducting_parts(setup_, levels_.front().block, plan_);
    add_sheet_faces();
    std::vector<std::vector<int>> by_patch(patches_.count());
    for (int element = 0; element < std::ssize(plan_.elements); ++element)
      by_patch[plan_.elements[element].patch].push_back(element);
    for (int patch = 0; patch < patches_.count(); ++patch) complete_patch(patch, by_patch[patch]);
    give_sites_their_elements(by_patch);
  }

 private:
  std::vector<bool> wanted_patches() const {
    std::vector<bool> is_wanted = plan_.coupling.is_coupled;
    for (int patch = 0; patch < patches_.count() && setup_.has_radiation(); ++patch) {
      const int surface = patches_[patch].surface;
      is_wanted[patch] = surface >= face_count || setup_.grid().sides[surface] == Side::closed ||
                         is_open_to_outdoors(setup_, patches_[patch]);
    }
    return is_wanted;
  }

  /// Null unless the patch's temperature is that of a conducting part.
  SolidGrid* grid_of(int patch) const {
    const auto grid = plan_.grids.find(patches_[patch].surface - face_count);
    return plan_.coupling.is_coupled[patch] && grid != plan_.grids.end() ? &grid->second : nullptr;
  }

  /// Leaves each site's surfel as its element. Returns the area of each surfel's sites.
  std::vector<double> find_surfels_of_sites() {
    std::vector<ExactSum> sums(surfels_.count());
    for (const Voxels& voxels : levels_) {
      ScalarConditions& own = conditions_[voxels.level()];
      parallel_for(std::ssize(own.sites), [&](Index i) {
        ConditionSite& site = own.sites[i];
        if (site.kind != SiteKind::wall || !plan_.coupling.is_coupled[site.patch]) return;
        const auto [x, y, z] = site.normal;
        site.element = surfels_.find(own.all[site.condition].points[site.number], {x, y, z}, site.patch,
                                     [&](int surfel) { return surfels_[surfel].patch == site.patch; });
        if (site.element >= 0)
          sums[site.element].add_atomically(ExactSum::of(site.weight * voxels.block.lattice.area_share()));
      });
    }
    levels_.front().block.ranks.add_up(std::span(sums));
    std::vector<double> areas;
    for (const ExactSum& sum : sums) areas.push_back(sum.value() * setup_.domain.lattice().area());
    return areas;
  }

  /// Where nothing conducts along a wall, a panel that no link reaches could not give the air its heat.
  void merge_dry_panels(const std::vector<double>& site_areas, std::vector<int>& panels) const {
    std::vector<double> wetted(panels.size());
    for (std::size_t surfel = 0; surfel < panels.size(); ++surfel)
      wetted[panels[surfel]] += site_areas[surfel];
    const std::vector<int> before = panels;
    parallel_for(surfels_.count(), [&](Index i) {
      const Surfel& own = surfels_[i];
      if (wetted[before[i]] > 0 || !plan_.coupling.is_coupled[own.patch] || grid_of(own.patch) != nullptr)
        return;
      const auto serves = [&](int other) {
        return surfels_[other].patch == own.patch && wetted[before[other]] > 0;
      };
      if (const int other = surfels_.find(own.point, own.normal, own.patch, serves, 4); other >= 0)
        panels[i] = before[other];
    });
  }

  /// An element is a whole panel, or on a conducting part as much of one as lies in an element of its grid.
  void list_elements(const std::vector<int>& panels) {
    std::map<int, int> panel_numbers;
    std::map<std::pair<int, Cell>, int> numbers;
    for (int number = 0; number < surfels_.count(); ++number) {
      const Surfel& surfel = surfels_[number];
      const SolidGrid* const grid = grid_of(surfel.patch);
      const int panel = panel_numbers.try_emplace(panels[number], panel_numbers.size()).first->second;
      const auto [found, is_new] = numbers.try_emplace(
          {panel, grid == nullptr ? Cell{} : grid->locate(surfel.point).first}, numbers.size());
      if (is_new) plan_.elements.push_back({surfel.patch, panel});
      WallElement& element = plan_.elements[plan_.element_of.emplace_back(found->second)];
      element.area += surfel.area;
      element.point = element.point + surfel.area / element.area * (surfel.point - element.point);
    }
    plan_.panel_count = static_cast<int>(panel_numbers.size());
  }

  /// The mean temperature over a surfel, which may be wider than the part's elements.
  Weights footprint_of(const Surfel& surfel, SolidGrid& grid) {
    const int part = patches_[surfel.patch].surface - face_count;
    const Vec3 across = perpendicular_to(surfel.normal);
    const double side = std::min(std::sqrt(surfel.area), setup_.domain.lattice(surfel.home.level).cell_size);
    const int count = std::clamp(static_cast<int>(std::ceil(side / grid.spacing() - 0.1)), 1, 8);
    if (count == 1) return grid.attach(surfel.point, plan_.network);
    Weights weights;
    for (int n = 0; n < count * count; ++n) {
      const auto shift = [&](int step) { return side * ((step + 0.5) / count - 0.5); };
      const Vec3 point =
          surfel.point + shift(n / count) * across + shift(n % count) * cross(surfel.normal, across);
      const auto foot = levels_.front().surfaces().nearest(
          point, side, [&](const SurfacePoint& each) { return each.part == part; });
      add_weights(weights, grid.attach(foot ? foot->point : surfel.point, plan_.network),
                  1.0 / (count * count));
    }
    return weights;
  }

  /// On a slanting wall some cells have three links and some none. So that their heat does not crowd into
  /// spots, an element reaches as far as its neighbours.
  void attach_to_parts() {
    std::vector<Weights> footprints(surfels_.count());
    for (int number = 0; number < surfels_.count(); ++number) {
      if (SolidGrid* const grid = grid_of(surfels_[number].patch))
        footprints[number] = footprint_of(surfels_[number], *grid);
    }
    std::vector<Weights> blurred(surfels_.count());
    parallel_for(surfels_.count(), [&](Index number) {
      const Surfel& own = surfels_[number];
      if (footprints[number].empty()) return;
      const double reach = 1.5 * setup_.domain.lattice(own.home.level).cell_size;
      double total = 0;
      for (const int other : surfels_.within(own.point, reach)) {
        const Surfel& near = surfels_[other];
        if (near.patch != own.patch || dot(near.normal, own.normal) < 0.7) continue;
        const double weight = near.area * (1 - length(near.point - own.point) / reach);
        add_weights(blurred[number], footprints[other], weight);
        total += weight;
      }
      for (auto& [node, weight] : blurred[number]) weight /= total;
    });
    for (int number = 0; number < surfels_.count(); ++number) {
      WallElement& element = plan_.elements[plan_.element_of[number]];
      add_weights(element.nodes, blurred[number], surfels_[number].area / element.area);
    }
  }

  /// A sheet's grid has the temperature of its middle. Its faces get their own, unless it is too thin or
  /// conducts too well for any film to notice.
  void add_sheet_faces() {
    constexpr double least_resistance = 1e-4;
    Network& network = plan_.network;
    is_on_sheet_.resize(plan_.elements.size());
    for (int number = 0; number < surfels_.count(); ++number) {
      const Surfel& surfel = surfels_[number];
      const int part = patches_[surfel.patch].surface - face_count;
      if (grid_of(surfel.patch) == nullptr || !plan_.matter.is_sheet(part, surfel.triangle)) continue;
      const double resistance =
          plan_.matter.thickness(part) / 2 / setup_.parts[part].conductor.value().material.conductivity;
      const bool is_first = !is_on_sheet_[plan_.element_of[number]];
      is_on_sheet_[plan_.element_of[number]] = true;
      if (resistance < least_resistance || !is_first) continue;
      WallElement& element = plan_.elements[plan_.element_of[number]];
      const int node = network.add_node(network.aggregates[element.nodes.front().first]);
      plan_.initial_temperatures.push_back(weighted(element.nodes, plan_.initial_temperatures));
      element.nodes.emplace_back(node, -1);
      network.add_link(std::exchange(element.nodes, {{node, 1}}), element.area / resistance);
    }
  }

  void complete_patch(int patch, std::vector<int> elements) {
    const int boundary = patches_[patch].boundary;
    const BoundaryCondition none;
    const BoundaryCondition& wall = boundary == Patches::no_boundary ? none : setup_.boundaries[boundary];
    const bool is_open = is_open_to_outdoors(setup_, patches_[patch]);
    const bool is_coupled = plan_.coupling.is_coupled[patch];
    // A vent gives back all that falls into it, and so does what no air reaches.
    if (!is_open && passes_air(wall)) return;
    if (is_coupled && grid_of(patch) == nullptr)
      std::erase_if(elements, [&](int each) { return site_areas_[each] == 0; });
    for (const int element : elements)
      plan_.elements[element].emissivity = is_open ? 1 : emissivity_of(setup_, patches_[patch]);
    if (!is_coupled) return hold(wall, elements);
    for (const int number : elements) {
      const WallElement& element = plan_.elements[number];
      if (wall.heat && is_on_sheet_[number])
        plan_.add_wall_supply(wall, element.point, element.area, element.nodes, 0);
    }
    if (grid_of(patch) != nullptr) return;
    if (has_layers(wall)) return add_layered_wall(setup_, levels_.front(), patch, elements, plan_);

    std::vector<int> nodes;
    std::vector<Vec3> points;
    for (const int number : elements) {
      WallElement& element = plan_.elements[number];
      nodes.push_back(plan_.network.add_node(plan_.network.aggregate_count++));
      points.push_back(element.point);
      element.nodes = {{nodes.back(), 1}};
      if (wall.heat) plan_.add_wall_supply(wall, element.point, element.area, element.nodes, 0);
    }
    plan_.set_initial_temperatures(setup_, levels_.front().block, {}, "", nodes, points);
  }

  /// At a wall's own temperature, or at that outdoors.
  void hold(const BoundaryCondition& boundary, const std::vector<int>& elements) {
    if (elements.empty()) return;
    const Profile value = boundary.heat
                              ? boundary.heat->value
                              : given_temperature(boundary, Profile{setup_.scalars.front().ambient});
    const std::string key = "boundaries." + boundary.name + ".temperature";
    Supply& held = plan_.held.try_emplace(key, Supply{boundary.name, key, value, true}).first->second;
    for (const int element : elements) held.add(plan_.elements[element].point, element, 1);
  }

  /// A part spreads its heat among the sites itself, so it needs only their sum to be right.
  void give_sites_their_elements(const std::vector<std::vector<int>>& by_patch) {
    std::vector<double> factors(plan_.elements.size());
    for (int patch = 0; patch < patches_.count(); ++patch) {
      double area = 0;
      double of_sites = 0;
      for (const int element : by_patch[patch]) {
        area += plan_.elements[element].area;
        of_sites += site_areas_[element];
      }
      for (const int element : by_patch[patch]) {
        if (site_areas_[element] > 0)
          factors[element] = grid_of(patch) != nullptr ? area / of_sites
                                                       : plan_.elements[element].area / site_areas_[element];
      }
    }
    for (ScalarConditions& own : conditions_) {
      for (ConditionSite& site : own.sites) {
        if (site.element < 0) continue;
        site.element = plan_.element_of[site.element];
        site.weight *= static_cast<float>(factors[site.element]);
      }
    }
  }

  const Setup& setup_;
  const VoxelLevels& levels_;
  const Patches& patches_;
  std::vector<ScalarConditions>& conditions_;
  ThermalPlan& plan_;
  const Surfels& surfels_;
  /// By element.
  std::vector<double> site_areas_;
  std::vector<bool> is_on_sheet_;
};

/// Their factors have been areas.
void share_out_powers(const Setup& setup, ThermalPlan& plan) {
  for (const BoundaryCondition& wall : setup.boundaries) {
    const auto supply = plan.supplies.find("boundaries." + wall.name + ".power");
    if (supply == plan.supplies.end()) continue;
    std::vector<double>& factors = supply->second.factors;
    const double area = std::reduce(factors.begin(), factors.end());
    for (double& factor : factors) factor /= area;
  }
}

}  // namespace

void add_wall_elements(const Setup& setup, const VoxelLevels& levels,
                       std::vector<ScalarConditions>& conditions, ThermalPlan& plan,
                       Diagnostics& diagnostics) {
  ElementMaker(setup, levels, conditions, plan).make();
  share_out_powers(setup, plan);
  if (!setup.has_radiation()) return;
  const RayTracer& tracer = plan.tracer.emplace(setup, levels.front().geometry);
  if (!setup.heat.value().sun) return;
  const std::vector<double> areas = Sunlight(setup, levels, plan.surfels.value(), tracer).lit_areas();
  for (std::size_t surfel = 0; surfel < areas.size(); ++surfel)
    plan.elements[plan.element_of[surfel]].lit_area += areas[surfel];
  if (std::reduce(areas.begin(), areas.end()) == 0) {
    diagnostics.warnings.emplace_back(
        "The sun reaches no surface. `heat.sun.direction` is the way that its rays go, and they enter only "
        "through "
        "walls with a `transmittance`, openings, and inlets or outlets on whole faces.");
  }
}

}  // namespace lbm

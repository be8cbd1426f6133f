#include "solver/monitors/solid_links.hpp"

#include <map>

namespace lbm {
namespace {

template <class T>
std::vector<T> copy_to_host(Device& device, const T* values, Index count) {
  std::vector<T> copy(values == nullptr ? 0 : count);
  if (!copy.empty()) device.copy(copy.data(), values, count * Index{sizeof(T)});
  return copy;
}

/// For each of a cell's links, in their order.
struct MetSolid {
  int patch, solid;

  bool operator==(const MetSolid&) const = default;
};

void find_met_solids(const Voxels& voxels, const std::vector<std::vector<int>>& numbers,
                     const BoundaryCell& cell, const std::vector<CutLink>& links,
                     std::vector<MetSolid>& met) {
  met.clear();
  for (int n = 0; n < count_bits(cell.cut); ++n)
    met.push_back({links[cell.first_link + n].patch, SolidLinks::none});
  for (const Cut& cut : voxels.cuts.at(voxels.block.grid.offset(voxels.bricks.map().cell_at(cell.offset)))) {
    if (numbers[cut.part].empty() || cut.triangle < 0 || !contains(cell.cut, cut.direction)) continue;
    MetSolid& link = met[cell.link_along(cut.direction) - cell.first_link];
    const int solid = voxels.surfaces()[cut.part].mesh().solid_of(cut.triangle);
    if (solid != Mesh::no_solid && link.patch != voxels.patches().nobodys())
      link.solid = numbers[cut.part][solid];
  }
}

/// The one that most links of a patch meet.
int main_solid(const std::vector<MetSolid>& met, int patch) {
  std::pair<Index, int> most{0, SolidLinks::none};
  for (const MetSolid& link : met) {
    if (link.patch == patch && link.solid != SolidLinks::none && link.solid != most.second)
      most = std::max(most, {std::ranges::count(met, link), link.solid});
  }
  return most.second;
}

}  // namespace

struct SolidLinks::Lists {
  std::vector<BoundaryCell> cells;
  /// The places of the cells and the links in the level's own lists.
  std::vector<Index> original_cells, original_links;
  std::vector<CutLink> links;
  std::vector<Stretch> stretches;
  std::vector<Transfer> transfers;
  /// Of the last stretch.
  std::map<Transfer, std::uint16_t> labels;

  void add(Index number, BoundaryCell cell, const std::vector<CutLink>& all,
           const std::vector<Transfer>& wanted) {
    if (stretches.empty() || labels.size() + direction_count > most_patches) {
      stretches.push_back({std::ssize(cells), std::ssize(transfers)});
      labels.clear();
    }
    Index original = std::exchange(cell.first_link, std::ssize(links));
    cells.push_back(cell);
    original_cells.push_back(number);
    for (const Transfer& transfer : wanted) {
      const auto [label, is_new] = labels.try_emplace(transfer, static_cast<std::uint16_t>(labels.size()));
      if (is_new) transfers.push_back(transfer);
      links.emplace_back(all[original]).patch = label->second;
      original_links.push_back(original++);
    }
  }
};

SolidLinks::SolidLinks(const Simulation& simulation, const Level& level,
                       const std::vector<std::vector<int>>& numbers, int count)
    : simulation_(simulation),
      level_(level),
      count_(count),
      cells_(simulation.device(), 0),
      walls_(simulation.device(), 0),
      links_(simulation.device(), 0),
      open_shares_(simulation.device(), 0),
      totals_(simulation.device(), 0) {
  Device& device = simulation.device();
  Lists lists;
  list_cells(numbers, lists);
  has_cells_ = level.block().ranks.any(!lists.cells.empty());
  if (lists.cells.empty()) return;
  const auto pick = [&]<class T>(const T* values, const std::vector<Index>& places) {
    const std::vector<T> all = copy_to_host(device, values, std::ranges::max(places) + 1);
    std::vector<T> picked;
    for (std::size_t i = 0; i < places.size() && !all.empty(); ++i) picked.push_back(all[places[i]]);
    return Buffer<T>(device, picked);
  };
  const Boundary boundary = level.boundaries().all();
  cells_ = Buffer<BoundaryCell>(device, lists.cells);
  walls_ = pick(boundary.walls, lists.original_cells);
  links_ = Buffer<CutLink>(device, lists.links);
  open_shares_ = pick(boundary.open_shares, lists.original_links);
  totals_ = Buffer<PatchTotals<ExactSum>>(device, std::ssize(lists.transfers));
  stretches_ = std::move(lists.stretches);
  transfers_ = std::move(lists.transfers);
  if (!simulation.controls().updates_of(level.number(), level.boundaries().links()).empty())
    originals_ = std::move(lists.original_links);
}

void SolidLinks::list_cells(const std::vector<std::vector<int>>& numbers, Lists& lists) const {
  const Boundary boundary = level_.boundaries().all();
  const std::vector<BoundaryCell> cells =
      copy_to_host(simulation_.device(), boundary.cells, boundary.cell_count);
  Index link_count = 0;
  for (const BoundaryCell& cell : cells)
    link_count = std::max(link_count, cell.first_link + count_bits(cell.cut));
  const std::vector<CutLink> links = copy_to_host(simulation_.device(), boundary.links, link_count);

  std::vector<MetSolid> met;
  std::vector<Transfer> whole, shares;
  const auto counts = [](const Transfer& transfer) { return transfer.to != none; };
  for (Index number = 0; number < std::ssize(cells); ++number) {
    find_met_solids(level_.voxels(), numbers, cells[number], links, met);
    whole.clear();
    shares.clear();
    for (const auto& [patch, solid] : met) {
      const int most =
          !whole.empty() && whole.back().patch == patch ? whole.back().to : main_solid(met, patch);
      whole.push_back({patch, none, most});
      shares.push_back(solid == most || solid == none ? Transfer{patch, none, none}
                                                      : Transfer{patch, most, solid});
    }
    if (std::ranges::any_of(whole, counts)) lists.add(number, cells[number], links, whole);
    if (std::ranges::any_of(shares, counts)) lists.add(number, cells[number], links, shares);
  }
}

void SolidLinks::follow_wall_terms() const {
  if (originals_.empty()) return;
  const std::vector<CutLink> all =
      copy_to_host(simulation_.device(), level_.boundaries().links(), std::ranges::max(originals_) + 1);
  std::vector<CutLink> own = links_.download();
  for (std::size_t i = 0; i < own.size(); ++i) own[i].wall_term = all[originals_[i]].wall_term;
  links_.upload(own);
}

std::vector<Vec3> SolidLinks::forces() const {
  if (!has_cells_) return {};
  if (simulation_.controls().has_walls(level_.number())) level_.fill_ghosts();
  follow_wall_terms();
  totals_.clear();
  Boundary boundary = level_.boundaries().all();
  boundary.cells = cells_.data();
  boundary.links = links_.data();
  if (boundary.walls != nullptr) boundary.walls = walls_.data();
  if (boundary.open_shares != nullptr) boundary.open_shares = open_shares_.data();
  for (std::size_t n = 0; n < stretches_.size(); ++n) {
    boundary.first_cell = stretches_[n].first_cell;
    boundary.cell_count =
        (n + 1 < stretches_.size() ? stretches_[n + 1].first_cell : cells_.count()) - boundary.first_cell;
    level_.launch_measure_links(boundary, totals_.data() + stretches_[n].first_label);
  }

  struct Account {
    Triple<ExactSum> gained, lost;
  };
  std::vector<Account> accounts(count_);
  for (std::size_t label = 0; const PatchTotals<ExactSum>& total : totals_.download()) {
    const Transfer& transfer = transfers_[label++];
    for (int axis = 0; axis < 3; ++axis) {
      if (transfer.to != none) accounts[transfer.to].gained[axis].add(total.force[axis]);
      if (transfer.from != none) accounts[transfer.from].lost[axis].add(total.force[axis]);
    }
  }
  level_.block().ranks.add_up(std::span(accounts));
  const double unit = (level_.looks_back() ? 0.5 : 1) * level_.units().force();
  std::vector<Vec3> found(count_);
  for (int solid = 0; solid < count_; ++solid) {
    for (int axis = 0; axis < 3; ++axis)
      found[solid][axis] = unit * (accounts[solid].gained[axis].value() - accounts[solid].lost[axis].value());
  }
  return found;
}

}  // namespace lbm

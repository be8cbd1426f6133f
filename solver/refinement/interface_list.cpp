#include "solver/refinement/interface_list.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "solver/base/parallel.hpp"
#include "solver/refinement/slope_samples.hpp"
#include "solver/refinement/strand_list.hpp"

namespace lbm {

namespace {

/// Each link of each coarse cell that may serve a port has a key: 27 times the cell's number, plus its
/// direction.
using LinkKey = std::uint32_t;
constexpr std::uint32_t unlisted = ~0U;

class InterfaceLister {
 public:
  InterfaceLister(const LevelPair& pair, const PortList& ports, const Voxels& coarse, const Voxels& fine)
      : pair_(pair),
        ports_(ports),
        coarse_(coarse),
        fine_(fine),
        grid_(coarse.block.whole),
        ranks_(coarse.block.ranks),
        list_{pair.ratio, {.ports = std::ssize(ports.ports)}} {}

  InterfaceList list(LinkList& coarse_links, LinkList& fine_links) {
    find_rim_cells();
    count_parcels();
    list_rim(coarse_links);
    const SlopeSamples samples(pair_, coarse_.block, fine_.block, rim_cells_, list_);
    check_size();
    list_border(fine_links);
    number_ports();
    list_parcels();
    share_cut_links(coarse_links);
    route(samples);
    return std::move(list_);
  }

 private:
  std::optional<LinkKey> key_of(const Cell& cell, int direction) const {
    const auto found = std::ranges::lower_bound(cells_, cell, comes_before);
    if (found == cells_.end() || *found != cell) return std::nullopt;
    return static_cast<LinkKey>(direction_count * (found - cells_.begin()) + direction);
  }
  int parcels_of(const Cell& cell, int direction) const {
    const std::optional<LinkKey> key = key_of(cell, direction);
    return key ? counts_[*key] : 0;
  }
  const Cell& cell_of(LinkKey key) const { return cells_[key / direction_count]; }
  static Index offset_in(const Voxels& voxels, const Cell& cell) {
    return voxels.bricks.map().offset(cell - voxels.block.origin);
  }

  /// Null if it has no cut links.
  static BoundaryCell* find_in(LinkList& links, const Voxels& voxels, const Cell& cell) {
    const Index number = voxels.block.grid.offset(cell - voxels.block.origin);
    const auto found = std::ranges::lower_bound(links.cells, number, {}, &BoundaryCell::offset);
    return found != links.cells.end() && found->offset == number ? &*found : nullptr;
  }

  void find_rim_cells() {
    std::vector<RowRun> more;
    const auto add = [&](const Cell& cell) { more.push_back(RowRun::of(cell)); };
    ports_.for_ports([&](const Cell& cell, int /*direction*/, Index number) {
      for (const ParcelSource& source : ports_.ports[number].sources) {
        const Cell rim = rim_cell_of(grid_, cell, source);
        if (source.exists && !pair_.coarse.is_own(rim)) add(rim);
        // The coarse level may miss the wall that turned this parcel, and then its link leads away from the
        // rim.
        if (source.bounces) add(grid_.follow(rim, source.direction).cell);
      }
    });
    cells_ = pair_.rim.with(CellSet(std::move(more))).cells();
  }

  void count_parcels() {
    keys_.resize(ports_.ports.size());
    parallel_for(std::ssize(ports_.cells), [&](Index i) {
      PortList::for_ports(ports_.cells[i], [&](const Cell& cell, int /*direction*/, Index number) {
        for (const int half : {0, 1}) {
          const ParcelSource& source = ports_.ports[number].sources[half];
          keys_[number][half] =
              source.exists ? key_of(rim_cell_of(grid_, cell, source), source.direction).value_or(unlisted)
                            : unlisted;
        }
      });
    });
    counts_.resize(direction_count * cells_.size());
    for (const std::array<LinkKey, 2>& keys : keys_) {
      for (const LinkKey key : keys) {
        if (key != unlisted) ++counts_[key];
      }
    }
  }

  /// That of the link which serves a port in a fine step.
  float reflection_at(Index port, int half) const {
    if (!ports_.ports[port].sources[half].ends_in_fine) return 0;
    return junction_reflection(static_cast<float>(counts_[keys_[port][half]]) /
                               static_cast<float>(pair_.children));
  }
  bool reflects(Index port) const { return reflection_at(port, 0) != 0 || reflection_at(port, 1) != 0; }

  SlotName twin_of(const Cell& cell, int direction) const {
    const Arrival near = pair_.fine.grid().follow(cell, opposite(direction));
    const Arrival far = pair_.fine.grid().follow(near.cell, near.direction);
    return {far.cell, far.direction};
  }

  /// A link that reflects needs what leaves its ports in the step in which it serves them. That leaves
  /// nothing for a twin, so such a port bounces back in its second step.
  bool returns_at_once(const Cell& cell, int direction, Index port) const {
    if (reflects(port)) return true;
    if (!ports_.ports[port].has_twin()) return false;
    const SlotName name = twin_of(cell, direction);
    const std::optional<Index> twin = ports_.find(name.cell, name.direction);
    return !twin || !ports_.ports[*twin].has_twin() || reflects(*twin);
  }

  /// Nothing if the interface leaves the link alone.
  std::optional<RimLink> link_of(const Cell& cell, int direction, LinkKey key, Directions cut) const {
    RimLink link{.direction = static_cast<std::uint8_t>(direction),
                 .end = RimLink::End::at_wall,
                 .parcels = counts_[key]};
    if (!contains(cut, direction)) {
      const Arrival end = grid_.follow(cell, direction);
      link.end = pair_.coarse.is_elsewhere(end.cell) ? RimLink::End::in_fine : RimLink::End::in_coarse;
      // The same share must pass both ways, or a uniform pressure would not stay at rest.
      if (link.end == RimLink::End::in_coarse)
        link.bounced = static_cast<std::uint8_t>(
            std::max(0, parcels_of(end.cell, opposite(end.direction)) - link.parcels));
    }
    return link.end == RimLink::End::in_fine || link.parcels + link.bounced > 0 ? std::optional(link)
                                                                                : std::nullopt;
  }

  void list_rim(LinkList& coarse_links) {
    std::vector<std::pair<LinkKey, RimLink>> found;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const Cell& cell = cells_[i];
      if (!pair_.coarse.is_own(cell) || !pair_.coarse.is_active(cell)) continue;
      RimCell rim{offset_in(coarse_, cell), 0};
      const Directions cut = pair_.coarse.cut_links(cell);
      for (int j = 0; j < direction_count; ++j) {
        const auto key = static_cast<LinkKey>(direction_count * i + j);
        std::optional<RimLink> link = link_of(cell, j, key, cut);
        if (!link) continue;
        link->cell = static_cast<std::uint32_t>(list_.rim.size());
        rim.links |= bit(j);
        found.emplace_back(key, *link);
      }
      if (rim.links == 0) continue;
      rim_cells_.push_back(cell);
      if (BoundaryCell* const walled = find_in(coarse_links, coarse_, cell)) {
        walled->is_at_interface = true;
        rim.walled = static_cast<std::uint32_t>(list_.walled_cells.size());
        list_.walled_cells.push_back(walled - coarse_links.cells.data());
      }
      list_.rim.push_back(rim);
    }
    list_.slots.rim_cells = std::ssize(list_.rim);
    list_.slots.walled_cells = std::ssize(list_.walled_cells);
    list_.has_walls = ranks_.any(!list_.walled_cells.empty());
    number_links(found);
    list_reverses();
  }

  void number_links(const std::vector<std::pair<LinkKey, RimLink>>& found) {
    list_.link_strands = list_strands(list_.rim, &RimCell::links);
    numbers_.assign(counts_.size(), unlisted);
    list_.links.resize(found.size());
    link_keys_.resize(found.size());
    for (const auto& [key, link] : found) {
      numbers_[key] = LinkNumbers(list_.link_strands.data(), link.cell)[link.direction];
      list_.links[numbers_[key]] = link;
      link_keys_[numbers_[key]] = key;
    }
    std::uint32_t parcels = 0;
    for (RimLink& link : list_.links) {
      link.first_parcel = std::exchange(parcels, parcels + link.parcels);
      next_parcels_.push_back(link.first_parcel);
    }
    list_.targets.resize(parcels);
    list_.starts.resize(parcels);
  }

  void list_reverses() {
    for (std::size_t number = 0; number < list_.links.size(); ++number) {
      RimLink& link = list_.links[number];
      if (link.end != RimLink::End::in_coarse) continue;
      const Arrival end =
          grid_.follow(cell_of(link_keys_[number]), static_cast<int>(link_keys_[number] % direction_count));
      const bool is_own = pair_.coarse.is_own(end.cell);
      link.reverse = is_own ? link_named({end.cell, opposite(end.direction)})
                            : static_cast<std::uint32_t>(list_.links.size() + foreign_links_.size());
      if (!is_own) foreign_links_.push_back({end.cell, opposite(end.direction)});
    }
    list_.slots.links = std::ssize(list_.links) + std::ssize(foreign_links_);
  }

  std::uint32_t link_named(const SlotName& name) const {
    const std::optional<LinkKey> key = key_of(name.cell, name.direction);
    if (!key || numbers_[*key] == unlisted) throw std::logic_error("a link at an interface has no reverse");
    return numbers_[*key];
  }

  void check_size() const {
    if (list_.slots.count() < std::numeric_limits<int>::max()) return;
    throw ResourceError(
        "Two levels meet at over 400 million links on one rank. Use more ranks, or give the finer level a "
        "simpler shape.");
  }

  void list_border(LinkList& fine_links) {
    for (const PortCell& each : ports_.cells) {
      if (!pair_.fine.is_own(each.cell)) continue;
      BorderCell& border = list_.border.emplace_back(BorderCell{offset_in(fine_, each.cell), each.ports});
      const std::size_t first = list_.reflections.size();
      PortList::for_ports(each, [&](const Cell& cell, int direction, Index number) {
        const Port& port = ports_.ports[number];
        const bool bounces_later =
            port.is_closed() || (port.has_twin() && returns_at_once(cell, direction, number));
        list_.reflections.push_back(port.is_closed() ? -1 : reflection_at(number, 0));
        list_.reflections.push_back(bounces_later ? -1 : reflection_at(number, 1));
      });
      if (std::all_of(list_.reflections.begin() + static_cast<Index>(first), list_.reflections.end(),
                      [](float each_one) { return each_one == 0; })) {
        list_.reflections.resize(first);
      } else {
        border.first_reflection = static_cast<std::uint32_t>(first);
      }
      if (BoundaryCell* const walled = find_in(fine_links, fine_, each.cell)) walled->is_at_interface = true;
    }
  }

  /// Those of other ranks come last.
  void number_ports() {
    list_.port_strands = list_strands(list_.border, &BorderCell::ports);
    port_slots_.resize(ports_.ports.size());
    auto foreign = static_cast<std::uint32_t>(port_slots_.size());
    std::uint64_t border = 0;
    for (const PortCell& each : ports_.cells) {
      const bool is_own = pair_.fine.is_own(each.cell);
      PortList::for_ports(each, [&](const Cell& /*cell*/, int direction, Index number) {
        port_slots_[number] = is_own ? LinkNumbers(list_.port_strands.data(), border)[direction] : --foreign;
      });
      border += is_own ? 1 : 0;
    }
  }

  void list_parcels() {
    ports_.for_ports([&](const Cell& cell, int direction, Index number) {
      const Port& port = ports_.ports[number];
      const std::uint32_t slot = port_slots_[number];
      if (port.is_closed()) return add_closed_port(cell, direction, slot);
      const bool at_once = returns_at_once(cell, direction, number);
      const bool is_own = pair_.fine.is_own(cell);
      if (is_own && port.has_twin() && !at_once) {
        const SlotName twin = twin_of(cell, direction);
        requests_[InterfaceList::between_twins].push_back(
            {fine_.block.owner_of(twin.cell), twin, list_.slots.entering(1, slot)});
      }
      for (int half = 0; half < (port.has_twin() ? 1 : 2); ++half) {
        const LinkKey key = keys_[number][half];
        const ParcelTarget target{slot, static_cast<std::uint32_t>(half), at_once ? 1U : 0U};
        if (numbers_[key] != unlisted) add_parcel(numbers_[key], port.sources[half], target);
        if (numbers_[key] != unlisted && !is_own) {
          const int returning = target.returning_half();
          requests_[InterfaceList::of_returns].push_back({fine_.block.owner_of(cell),
                                                          {cell, direction, returning},
                                                          list_.slots.leaving(returning, slot)});
        }
        if (numbers_[key] == unlisted && is_own)
          requests_[InterfaceList::of_offers].push_back({coarse_.block.owner_of(cell_of(key)),
                                                         {cell, direction, half},
                                                         list_.slots.entering(half, slot)});
      }
    });
  }

  void add_closed_port(const Cell& cell, int direction, std::uint32_t slot) {
    if (!pair_.fine.is_own(cell)) return;
    const Lattice& lattice = fine_.block.lattice;
    const std::optional<SurfacePoint> wall = fine_.surfaces().nearest(
        lattice.centre(cell), 6 * lattice.cell_size,
        [&](const SurfacePoint& near) { return !pair_.geometry.is_open_end[near.part][near.face]; });
    if (!wall) return;
    const int patch = fine_.patches().patch_facing(*wall, lattice.centre(cell));
    list_.closed_ports.push_back(
        {slot, static_cast<std::uint16_t>(patch), static_cast<std::uint8_t>(direction), ancestor_of(cell)});
  }

  void add_parcel(std::uint32_t number, const ParcelSource& source, const ParcelTarget& target) {
    const auto& [x, y, z] = source.offset;
    const std::uint32_t place = next_parcels_[number]++;
    list_.targets[place] = target;
    list_.starts[place] = {x, y, z, source.bounces};
    RimLink& link = list_.links[number];
    const std::array<int, 4> moments{x, y, z, target.half != 0 ? 1 : -1};
    for (std::size_t n = 0; n < moments.size() && link.end == RimLink::End::in_fine; ++n)
      link.sums[n] = static_cast<std::int16_t>(link.sums[n] + moments[n]);
  }

  void share_cut_links(LinkList& coarse_links) const {
    coarse_links.open_shares.resize(coarse_links.links.size());
    const int eighths = 8 / pair_.children;
    for (std::size_t number = 0; number < list_.links.size(); ++number) {
      const RimLink& link = list_.links[number];
      if (link.end != RimLink::End::at_wall) continue;
      const auto end = list_.starts.begin() + next_parcels_[number];
      const auto bounced =
          std::count_if(end - link.parcels, end, [](const ParcelStart& start) { return start.bounces != 0; });
      const LinkKey key = link_keys_[number];
      const Index cut = find_in(coarse_links, coarse_, cell_of(key))->link_along(link.direction);
      coarse_links.open_shares[cut] = {static_cast<std::int8_t>(eighths * link.parcels),
                                       static_cast<std::int8_t>(eighths * (link.parcels - 2 * bounced))};
    }
  }

  void route(const SlopeSamples& samples) {
    constexpr int of_link = 2;
    const InterfaceSlots& slots = list_.slots;
    for (const Cell& cell : samples.foreign()) {
      for (int n = 0; n < InterfaceSlots::per_sample; ++n)
        requests_[InterfaceList::of_samples].push_back(
            {coarse_.block.owner_of(cell), {cell, 0, n}, slots.sample(samples.number_of(cell)) + n});
    }
    Index number = std::ssize(list_.links);
    for (const SlotName& link : foreign_links_)
      requests_[InterfaceList::of_offers].push_back({coarse_.block.owner_of(link.cell),
                                                     {link.cell, link.direction, of_link},
                                                     slots.withheld(number++)});

    const auto port = [&](const SlotName& name) {
      return port_slots_[ports_.find(name.cell, name.direction).value()];
    };
    const auto leaving = [&](const SlotName& name) { return slots.leaving(name.kind, port(name)); };
    const std::array<std::function<Index(const SlotName&)>, 4> finders{
        [&](const SlotName& name) { return slots.sample(samples.number_of(name.cell)) + name.kind; },
        [&](const SlotName& name) {
          return name.kind == of_link ? slots.withheld(link_named(name))
                                      : slots.entering(name.kind, port(name));
        },
        leaving, leaving};
    std::ranges::sort(requests_[InterfaceList::between_twins], {}, &SlotRequest::slot);
    for (std::size_t stage = 0; stage < finders.size(); ++stage)
      list_.routes.push_back(route_slots(ranks_, requests_[stage], finders[stage]));
  }

  const LevelPair& pair_;
  const PortList& ports_;
  const Voxels &coarse_, &fine_;
  const Grid& grid_;
  const Ranks& ranks_;
  InterfaceList list_;

  /// The coarse cells that have keys, with x fastest.
  std::vector<Cell> cells_;
  /// Those of them that are listed.
  std::vector<Cell> rim_cells_;
  /// For each port, its number among the slots.
  std::vector<std::uint32_t> port_slots_;
  /// For each port, its link in each fine step.
  std::vector<std::array<LinkKey, 2>> keys_;
  /// By key: a link's parcels, and its number in the list.
  std::vector<std::uint8_t> counts_;
  std::vector<std::uint32_t> numbers_;
  /// By that number: its key, and the place of its next parcel.
  std::vector<LinkKey> link_keys_;
  std::vector<std::uint32_t> next_parcels_;
  std::vector<SlotName> foreign_links_;
  std::array<std::vector<SlotRequest>, 4> requests_;
};

template <class T>
Index bytes_in(const std::vector<T>& values) {
  return std::ssize(values) * Index{sizeof(T)};
}

}  // namespace

Index InterfaceList::bytes(int number_bytes) const {
  return slots.count() * number_bytes + bytes_in(border) + bytes_in(reflections) + bytes_in(rim) +
         bytes_in(port_strands) + bytes_in(link_strands) + bytes_in(links) + bytes_in(targets) +
         bytes_in(starts) + bytes_in(samples) + 2 * bytes_in(routes[between_twins].to) +
         std::ssize(walled_cells) * Index{sizeof(BoundaryCell) + sizeof(WallCell)};
}

InterfaceList list_interface(const LevelPair& pair, const PortList& ports, const Voxels& coarse,
                             const Voxels& fine, LinkList& coarse_links, LinkList& fine_links) {
  return InterfaceLister(pair, ports, coarse, fine).list(coarse_links, fine_links);
}

}  // namespace lbm

#include "solver/scalars/interface_faces.hpp"

#include <map>

#include "solver/base/cell_lists.hpp"
#include "solver/grid/face_cells.hpp"

namespace lbm {

namespace {

Index offered_bytes(int scalar_count) {
  return (FaceTask::first_value + scalar_count) * Index{sizeof(float)};
}
Index crossed_bytes(int scalar_count) {
  return (FaceTask::first_amount + scalar_count) * Index{sizeof(float)};
}

InterfaceFaceList::Cells grouped(std::vector<std::pair<Index, InterfaceFace>> placed) {
  InterfaceFaceList::Cells cells;
  group_by_cell(std::move(placed), cells.offsets, cells.starts, cells.faces);
  return cells;
}

}  // namespace

Index InterfaceFaceList::bytes(int scalar_count) const {
  return count *
             (offered_bytes(scalar_count) + crossed_bytes(scalar_count) + 2 * Index{sizeof(InterfaceFace)}) +
         2 * Index{sizeof(Index)} * (std::ssize(coarse.offsets) + std::ssize(fine.offsets));
}

InterfaceFaceList list_interface_faces(const LevelPair& pair, const PortList& ports, const Voxels& coarse,
                                       const Voxels& fine) {
  std::vector<std::pair<Index, InterfaceFace>> on_coarse;
  std::vector<std::pair<Index, InterfaceFace>> on_fine;
  std::vector<SlotRequest> offers;
  std::vector<SlotRequest> fluxes;
  std::map<std::pair<Cell, int>, Index> between_ranks;
  std::uint32_t count = 0;
  ports.for_ports([&](const Cell& cell, int direction, Index number) {
    const ParcelSource& source = ports.ports[number].sources[0];
    if (moving_axes(direction) != 1 || !source.is_at_home) return;
    const Cell rim = rim_cell_of(coarse.block.whole, cell, source);
    const bool has_coarse = pair.coarse.is_own(rim);
    const bool has_fine = pair.fine.is_own(cell);
    if (!has_coarse && !has_fine) return;
    InterfaceFace face{count++, face_towards(direction), source.offset};
    face.offset[face_axis(face.face)] = 0;
    if (has_coarse) on_coarse.emplace_back(coarse.bricks.map().offset(rim - coarse.block.origin), face);
    face.face = face_towards(opposite(direction));
    if (has_fine) on_fine.emplace_back(fine.bricks.map().offset(cell - fine.block.origin), face);
    if (!has_coarse) offers.push_back({coarse.block.owner_of(rim), {cell, direction}, face.number});
    if (!has_fine) fluxes.push_back({fine.block.owner_of(cell), {cell, direction}, face.number});
    if (has_coarse != has_fine) between_ranks[{cell, direction}] = face.number;
  });
  const auto named = [&](const SlotName& name) { return between_ranks.at({name.cell, name.direction}); };
  return {grouped(std::move(on_coarse)),
          grouped(std::move(on_fine)),
          count,
          pair.children,
          route_slots(fine.block.ranks, offers, named),
          route_slots(fine.block.ranks, fluxes, named)};
}

InterfaceFaces::InterfaceFaces(const Side& coarse, const Side& fine, const InterfaceFaceList& list)
    : coarse_(coarse),
      fine_(fine),
      coarse_cells_(fine.level.device, list.coarse),
      fine_cells_(fine.level.device, list.fine),
      per_child_(1.0F / static_cast<float>(list.children)),
      offered_(fine.level.device, list.count * (FaceTask::first_value + fine.scalars.scalar_count)),
      crossed_(fine.level.device, list.count * (FaceTask::first_amount + fine.scalars.scalar_count)),
      to_fine_(fine.level.device, fine.level.launchpad, list.to_fine, offered_.data(),
               offered_bytes(fine.scalars.scalar_count)),
      to_coarse_(fine.level.device, fine.level.launchpad, list.to_coarse, crossed_.data(),
                 crossed_bytes(fine.scalars.scalar_count)) {}

FaceTask InterfaceFaces::task_on(const Side& side, const Cells& cells) const {
  return {side.scalars,       side.level.clock,      cells.offsets.data(), cells.starts.data(),
          cells.faces.data(), cells.offsets.count(), offered_.data(),      crossed_.data()};
}

void InterfaceFaces::move_mass(int steps) const {
  const LevelParts& coarse = coarse_.level;
  coarse.launchpad.launch(OfferScalars{task_on(coarse_, coarse_cells_), coarse.fields.flow(), coarse.medium});
  to_fine_.run();
  fine_.level.launchpad.launch(CrossWithMass{task_on(fine_, fine_cells_), static_cast<float>(steps)});
}

void InterfaceFaces::move(int scalar, float conductance, const Drift& drift) const {
  fine_.level.launchpad.launch(CrossWithScalar{task_on(fine_, fine_cells_), scalar, conductance, drift});
}

void InterfaceFaces::finish() const {
  to_coarse_.run();
  coarse_.level.launchpad.launch(RegisterFluxes{task_on(coarse_, coarse_cells_), per_child_});
}

}  // namespace lbm

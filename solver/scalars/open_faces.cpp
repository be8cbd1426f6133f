#include "solver/scalars/open_faces.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

/// For each cell, a bit for each closed face, and this one if it is flat along all axes.
using FaceBits = std::vector<std::uint8_t>;
constexpr std::uint8_t at_filter = 1U << face_count;
constexpr std::uint8_t all_closed = at_filter - 1;

FaceBits closed_faces(const Voxels& voxels, CellMask stepped) {
  const Grid& grid = voxels.block.grid;
  const CellMap cells = voxels.bricks.map();
  const auto is_stepped = [&](const Cell& cell) { return !stepped.is_solid(cells.offset(cell)); };
  FaceBits bits(cells.size(), all_closed);
  parallel_for(cells.stretch_count(), [&](Index number) {
    const Stretch stretch = cells.stretch(number);
    for (Cell cell = stretch.start; cell[0] < stretch.end; ++cell[0]) {
      for (int face = 0; face < face_count && is_stepped(cell); ++face) {
        const int axis = face_axis(face);
        const Hop hop = grid.hop(axis, cell[axis], face_sign(face));
        Cell next = cell;
        next[axis] = hop.position;
        if (hop.velocity == face_sign(face) && is_stepped(next)) bits[stretch.row + cell[0]] &= ~(1U << face);
      }
    }
  });
  for (const Cut& cut : voxels.cuts.all()) {
    for (int face = 0; face < face_count; ++face) {
      if (cut.direction != outward(face) || !voxels.is_active(grid.cell_at(cut.offset))) continue;
      bits[voxels.stored_offset(cut.offset)] |= 1U << face;
      const Arrival other = grid.follow(grid.cell_at(cut.offset), cut.direction);
      if (other.direction == cut.direction) bits[cells.offset(other.cell)] |= 1U << (face ^ 1);
    }
  }
  return bits;
}

}  // namespace

std::vector<FaceGroup> find_open_faces(const Setup& setup, const Voxels& voxels, CellMask stepped,
                                       const std::vector<ZoneCells>& zones) {
  const Grid& grid = voxels.block.grid;
  const CellMap cells = voxels.bricks.map();
  FaceBits bits = closed_faces(voxels, stepped);
  for (std::size_t index = 0; index < zones.size(); ++index) {
    for (const ZoneCell& place : zones[index].passage) {
      if (!setup.zones[index].removes.empty() && place.passage.is_in_middle())
        bits[cells.offset(place.cell)] |= at_filter;
    }
  }

  std::vector<FaceGroup> groups(cells.group_count());
  parallel_for(cells.stretch_count(), [&](Index number) {
    const Stretch stretch = cells.stretch(number);
    for (Cell cell = stretch.start; cell[0] < round_up(stretch.end, group_size); ++cell[0]) {
      const Index offset = stretch.row + cell[0];
      FaceGroup& group = groups[group_of(offset)];
      const int place = place_in_group(offset);
      for (int face = 0; face < face_count; ++face) group.closed[face] |= (bits[offset] >> face & 1) << place;
      for (int axis = 0; axis < 3 && cell[0] < stretch.end; ++axis) {
        for (int shift = -1; shift <= 1; ++shift) {
          Cell other = cell;
          other[axis] = grid.hop(axis, cell[axis], shift).position;
          if ((bits[cells.offset(other)] & (at_filter | 3U << (2 * axis))) != 0)
            group.flat[axis][1 + shift] |= 1U << place;
        }
      }
    }
  });
  return groups;
}

}  // namespace lbm

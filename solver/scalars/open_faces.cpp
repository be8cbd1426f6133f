#include "solver/scalars/open_faces.hpp"

#include "solver/parallel.hpp"

namespace lbm {
namespace {

/// For each cell, a bit for each closed face, and this one if it is flat along all axes.
using FaceBits = std::vector<std::uint8_t>;
constexpr std::uint8_t at_filter = 1U << face_count;
constexpr std::uint8_t all_closed = at_filter - 1;

FaceBits closed_faces(const Voxels& voxels) {
  const Grid& grid = voxels.block.grid;
  FaceBits bits(grid.padded_count(), all_closed);
  parallel_for(grid.rows().count(), [&](Index row) {
    for (Cell cell = grid.rows().start(row); cell[0] < grid.cells[0]; ++cell[0]) {
      for (int face = 0; face < face_count && voxels.is_air(cell); ++face) {
        const int axis = face_axis(face);
        const Hop hop = grid.hop(axis, cell[axis], face_sign(face));
        Cell next = cell;
        next[axis] = hop.position;
        if (hop.velocity == face_sign(face) && voxels.is_air(next)) bits[grid.offset(cell)] &= ~(1U << face);
      }
    }
  });
  for (const Cut& cut : voxels.cuts.all()) {
    for (int face = 0; face < face_count; ++face) {
      if (cut.direction != outward(face)) continue;
      bits[cut.offset] |= 1U << face;
      const Arrival other = grid.follow(grid.cell_at(cut.offset), cut.direction);
      if (other.direction == cut.direction) bits[grid.offset(other.cell)] |= 1U << (face ^ 1);
    }
  }
  return bits;
}

}  // namespace

std::vector<FaceGroup> find_open_faces(const Setup& setup, const Voxels& voxels,
                                       const std::vector<ZoneCells>& zones) {
  const Grid& grid = voxels.block.grid;
  FaceBits bits = closed_faces(voxels);
  for (std::size_t index = 0; index < zones.size(); ++index) {
    for (const ZoneCell& place : zones[index].passage) {
      if (!setup.zones[index].removes.empty() && place.passage.is_in_middle())
        bits[grid.offset(place.cell)] |= at_filter;
    }
  }
  std::vector<FaceGroup> groups(group_count(grid));
  parallel_for(grid.rows().count(), [&](Index row) {
    for (Cell cell = grid.rows().start(row); cell[0] < grid.pitch(); ++cell[0]) {
      const Index offset = grid.offset(cell);
      FaceGroup& group = groups[group_of(offset)];
      const int place = place_in_group(offset);
      for (int face = 0; face < face_count; ++face) group.closed[face] |= (bits[offset] >> face & 1) << place;
      for (int axis = 0; axis < 3 && cell[0] < grid.cells[0]; ++axis) {
        for (int shift = -1; shift <= 1; ++shift) {
          Cell other = cell;
          other[axis] = grid.hop(axis, cell[axis], shift).position;
          if ((bits[grid.offset(other)] & (at_filter | 3U << (2 * axis))) != 0)
            group.flat[axis][1 + shift] |= 1U << place;
        }
      }
    }
  });
  return groups;
}

}  // namespace lbm

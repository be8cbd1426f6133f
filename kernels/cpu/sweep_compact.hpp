// The populations never leave the cache. A thread takes a band of rows with a rim of one, and marches along
// z. It keeps the populations of the last three rows, from which they stream along x and y, and what the last
// two planes have sent along z.
#pragma once

#include <algorithm>

#include "kernels/cpu/row_buffer.hpp"
#include "kernels/layouts/compact.hpp"

namespace lbm::LBM_ISA {

/// Each word lies beside the same one of the other cells of its group, ready for vectors. A row is still one
/// stream of memory, where a prefetcher would lose track of 14.
struct PlanarPacking {
  struct alignas(64) Group : Words<std::array<float, group_size>> {};

  template <class T>
  LBM_INLINE static void get(const Group& group, int place, Words<T>& words) {
    LBM_UNROLL
    for (int n = 0; n < word_count; ++n) read(words[n], group[n].data(), place);
  }

  template <class T>
  LBM_INLINE static void put(const Words<T>& words, Group& group, int place) {
    LBM_UNROLL
    for (int n = 0; n < word_count; ++n) write(words[n], group[n].data(), place);
  }
};

template <>
struct Sweeper<Compact<PlanarPacking>> {
  using Pack = Lanes<float>;
  using Group = PlanarPacking::Group;
  static constexpr int width = lane_count<Pack>;

  static Index scratch_bytes(const Grid& grid) {
    return 3 * RowBuffer<float>::bytes(grid) +
           most_band_rows(grid) * underway_per_row(grid) * Index{sizeof(Underway)};
  }

  /// Single planes of a band, which a thread joins into a march of any length.
  static TileShape tile_shape(const CellMap& cells, int /*rows*/, const Queue& /*queue*/) {
    return {.width = 0, .height = most_band_rows(cells.grid), .is_listed_along_z = true};
  }

  template <bool General>
  static void launch(const Sweep& sweep, const Queue& queue) {
    if (sweep.clock->has_stopped) return;
    // Each march repeats two planes.
    constexpr Index least_planes = 16;
    share_out(sweep.tiles.count, least_planes, queue.threads, [&](int thread, Index begin, Index end) {
      const Box* const last = sweep.tiles.boxes + end;
      for (const Box* tile = sweep.tiles.boxes + begin; tile != last;) {
        Rows band = (tile++)->rows();
        for (; tile != last && tile->begin[1] == band.y_begin && tile->begin[2] == band.z_end; ++tile)
          band.z_end = tile->end[2];
        march<General>(sweep, band, queue.scratch + thread * queue.scratch_bytes_per_thread);
      }
      hwy::FlushStream();
    });
  }

 private:
  /// Moments in x and y of the populations that share a velocity along z.
  using Layer = std::array<Pack, 9>;

  /// What a vector of cells has sent along z that has not yet arrived.
  struct Underway {
    Layer resting;
    /// From the last plane and the one before it, by the parity of the plane.
    std::array<Layer, 2> rising;
  };

  /// For each direction, the populations that reach a row by streaming along x and y.
  using Arrivals = std::array<const float*, direction_count>;

  static Index underway_per_row(const Grid& grid) { return grid.pitch() / width; }

  /// Tall bands repeat fewer rows at their rims, but what is underway along z should stay near the core.
  static int most_band_rows(const Grid& grid) {
    constexpr Index cache_bytes = Index{768} << 10;
    const Index fitting = cache_bytes / (underway_per_row(grid) * Index{sizeof(Underway)});
    return lesser(static_cast<int>(std::clamp<Index>(fitting, 12, 48)), grid.cells[1]);
  }

  template <bool General>
  static void march(const Sweep& sweep, const Rows& band, char* scratch) {
    const Grid& grid = sweep.from.cells.grid;
    const Index buffer_bytes = RowBuffer<float>::bytes(grid);
    const auto buffer_of = [&](int y) {
      return RowBuffer<float>(grid, scratch + (y + 1) % 3 * buffer_bytes);
    };
    const auto row_at = [&](int y, int z) {
      return sweep.from.cells.row(grid.image(1, y).position, grid.image(2, z).position);
    };
    auto* const underway = reinterpret_cast<Underway*>(scratch + 3 * buffer_bytes);
    for (int z = band.z_begin - 1; z <= band.z_end; ++z) {
      const Hop plane = grid.image(2, z);
      for (int y = band.y_begin - 1; y <= band.y_end; ++y) {
        if (plane.survives && grid.image(1, y).survives) {
          buffer_of(y).template collide<Compact<PlanarPacking>, General>(sweep, grid.image(1, y).position,
                                                                         plane.position);
        } else {
          buffer_of(y).clear();
        }
        if (y <= band.y_begin) continue;
        const RunTable::Row runs = sweep.near_air.in_row(y - 1, plane.position);
        if (runs.empty()) continue;

        Arrivals arrivals;
        for (int cy = -1; cy <= 1; ++cy) {
          const RowBuffer<float> source = buffer_of(y - 1 - cy);
          const int sent_y = cy * grid.image(1, y - 1 - cy).velocity;
          LBM_UNROLL
          for (int n = 0; n < 9; ++n) {
            const int cx = n % 3 - 1;
            const int cz = n / 3 - 1;
            arrivals[direction_of({cx, cy, cz})] =
                source.arriving(direction_of({cx, sent_y, cz * plane.velocity}));
          }
        }
        const CellMap::Row next_row = y < band.y_end ? row_at(y + 1, z) : row_at(band.y_begin - 1, z + 1);
        stream_row(sweep, arrivals, underway + (y - 1 - band.y_begin) * underway_per_row(grid),
                   {y - 1, z, z > band.z_begin, runs, next_row});
      }
    }
  }

  struct Place {
    int y, z;
    /// Whether the row below has now received from three planes.
    bool completes_below;
    /// They hold the air of this row, and of those below and above it.
    RunTable::Row runs;
    /// The row that is collided next.
    CellMap::Row next_row;
  };

  /// Works layer by layer, so that no more values are live than a processor has registers.
  [[gnu::noinline]] static void stream_row(const Sweep& sweep, const Arrivals& arrivals, Underway* underway,
                                           const Place place) {
    const Field to = sweep.to;
    const bool through = Compact<PlanarPacking>::bytes(to.cells) > largest_cached_field;
    const CellMap::Row below = to.cells.row(place.y, place.completes_below ? place.z - 1 : 0);
    const char* const from = static_cast<const char*>(sweep.from.data);
    Group staged;
    for (const CellRun run : place.runs) {
      for (int x = run.begin; x < run.end; x += width) {
        const char* const next = from + place.next_row.offset(x) * compact_cell_bytes;
        LBM_UNROLL
        for (int byte = 0; byte < width * compact_cell_bytes; byte += 64)
          __builtin_prefetch(next + byte, 0, 2);
        Underway& column = underway[static_cast<unsigned>(x) / width];
        Layer& rising = column.rising[place.z & 1];
        if (const Index at = below.offset(x); place.completes_below && !to.cells.is_void(at)) {
          const Moments<Pack> m = merge_layers(gather(arrivals, -1, x), column.resting, rising);
          Group& group = static_cast<Group*>(to.data)[group_of(at)];
          PlanarPacking::put(pack(complete(to, at, m)), through ? staged : group, place_in_group(x));
          if (through && place_in_group(x + width) == 0) write_past_cache(staged, group);
        }
        keep(gather(arrivals, 0, x), column.resting);
        keep(gather(arrivals, 1, x), rising);
      }
    }
  }

  LBM_INLINE static Layer gather(const Arrivals& arrivals, int cz, int x) {
    Layer layer;
    LBM_UNROLL
    for (int n = 0; n < 9; ++n) read(layer[n], arrivals[9 * (cz + 1) + n], x);
    LBM_UNROLL
    for (int b = 0; b < 9; b += 3) line_to_moments(layer[b], layer[b + 1], layer[b + 2]);
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) line_to_moments(layer[a], layer[a + 3], layer[a + 6]);
    return layer;
  }

  LBM_INLINE static void keep(const Layer& layer, Layer& kept) {
    LBM_UNROLL
    for (int n = 0; n < 9; ++n) {
      if (order(n) <= 3) kept[n].vector = layer[n].vector;
    }
  }

  LBM_INLINE static Moments<Pack> merge_layers(const Layer& falling, const Layer& resting,
                                               const Layer& rising) {
    Moments<Pack> m;
    LBM_UNROLL
    for (int n = 0; n < 9; ++n) {
      m[n] = falling[n];
      m[n + 9] = resting[n];
      m[n + 18] = rising[n];
      line_to_moments(m[n], m[n + 9], m[n + 18]);
    }
    return m;
  }

  /// Corrects the boundary cells and empties the solid ones.
  LBM_INLINE static Cumulants<Pack> complete(const Field& to, Index offset, Moments<Pack> m) {
    const CellGroup& group = to.mask.groups[group_of(offset)];
    const int place = place_in_group(offset);
    const std::uint32_t boundary = group.boundary >> place & ((1U << width) - 1);
    const std::uint32_t solid = group.solid >> place & ((1U << width) - 1);
    std::uint32_t number = boundary != 0 ? group.boundary_number(place) : 0;
    for (std::uint32_t rest = boundary; rest != 0; rest &= rest - 1) {
      const Correction correction = Corrections(to).get(number++);
      const std::uint32_t others = ~(rest & -rest);
      LBM_UNROLL
      for (int n = 0; n < kept_count; ++n) {
        m[kept_entry(n)] = m[kept_entry(n)] + zero_where(others, Pack(correction[n]));
      }
    }
    if (solid != 0) {
      LBM_UNROLL
      for (int n = 0; n < kept_count; ++n) m[kept_entry(n)] = zero_where(solid, m[kept_entry(n)]);
    }
    return to_cumulants(m);
  }

  LBM_INLINE static void write_past_cache(const Group& from, Group& to) {
    for (std::size_t word = 0; word < sizeof(Group) / sizeof(float); word += width) {
      Pack value;
      read(value, reinterpret_cast<const float*>(&from), word);
      write_through(value, reinterpret_cast<float*>(&to), word);
    }
  }
};

}  // namespace lbm::LBM_ISA

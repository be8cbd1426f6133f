// The populations never leave the cache. A thread takes a band of rows with a rim of one, and marches along
// z. Streaming splits by axis: along x through one buffered row, along y and z through what the last two rows
// and planes have sent.
#pragma once

#include <algorithm>

#include "kernels/cpu/row_buffer.hpp"
#include "kernels/layouts/compact.hpp"

namespace lbm::LBM_ISA {

/// Each word lies beside the same one of the other cells of its group, ready for vectors. A row is still one
/// stream of memory, where a prefetcher would lose track of 14.
struct PlanarPacking {
  struct alignas(64) Group : Words<std::array<float, CellGroup::size>> {};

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
    return RowBuffer<float>::bytes(grid) +
           (1 + most_band_rows(grid)) * underway_per_row(grid) * Index{sizeof(Underway)};
  }

  template <bool General>
  static void launch(const Sweep& sweep, const Queue& queue) {
    if (sweep.clock->has_stopped) return;
    const Rows& rows = sweep.rows;
    const Index bands = ceil_div(rows.height(), most_band_rows(sweep.from.grid));
    const int depth = rows.z_end - rows.z_begin;
    // Each march repeats two planes.
    constexpr Index least_planes = 16;
    share_out(bands * depth, least_planes, queue.threads, [&](int thread, Index begin, Index end) {
      for (Index band = begin / depth; band * depth < end; ++band) {
        const auto y_of = [&](Index b) { return rows.y_begin + static_cast<int>(rows.height() * b / bands); };
        const auto z_of = [&](Index item) {
          return rows.z_begin + static_cast<int>(std::clamp<Index>(item - band * depth, 0, depth));
        };
        march<General>(sweep, {y_of(band), y_of(band + 1), z_of(begin), z_of(end)},
                       queue.scratch + thread * queue.scratch_bytes_per_thread);
      }
      hwy::FlushStream();
    });
  }

 private:
  /// What a vector of cells has sent along an axis that has not yet arrived.
  struct Underway {
    std::array<Pack, 9> resting;
    /// From the last layer and the one before it, by the parity of the layer.
    std::array<std::array<Pack, 9>, 2> rising;

    /// Takes a layer's moments and gives those of the layer before it.
    LBM_INLINE void stream(int axis, int layer, bool mirrored, Moments<Pack>& m) {
      split_along(axis, m, mirrored);
      LBM_UNROLL
      for (int n = 0; n < 9; ++n) {
        const int i = line_start(axis, n);
        if (axis == 2 && order(i) > 3) continue;
        trade(m[i + place_value(axis)], resting[n]);
        trade(m[i + 2 * place_value(axis)], rising[layer & 1][n]);
      }
      merge_along(axis, m);
    }

    LBM_INLINE static void trade(Pack& a, Pack& b) {
      const Pack old = b;
      b = a;
      a = old;
    }
  };

  static Index underway_per_row(const Grid& grid) { return grid.pitch() / width; }

  /// Tall bands repeat fewer rows at their rims, but what is underway along z should stay near the core.
  static int most_band_rows(const Grid& grid) {
    constexpr Index cache_bytes = Index{768} << 10;
    const Index fitting = cache_bytes / (underway_per_row(grid) * Index{sizeof(Underway)});
    return lesser(static_cast<int>(std::clamp<Index>(fitting, 12, 48)), grid.cells[1]);
  }

  template <bool General>
  static void march(const Sweep& sweep, const Rows& band, char* scratch) {
    const Grid& grid = sweep.from.grid;
    const RowBuffer<float> buffer(grid, scratch);
    auto* along_y = reinterpret_cast<Underway*>(scratch + RowBuffer<float>::bytes(grid));
    const auto row_at = [&](int y, int z) {
      return grid.offset({0, grid.image(1, y).position, grid.image(2, z).position});
    };
    for (int z = band.z_begin - 1; z <= band.z_end; ++z) {
      for (int y = band.y_begin - 1; y <= band.y_end; ++y) {
        collide_row<General>(sweep, row_at(y, z), grid.image(1, y).survives && grid.image(2, z).survives,
                             buffer);
        Underway* along_z =
            y > band.y_begin ? along_y + (y - band.y_begin) * underway_per_row(grid) : nullptr;
        const Index next_row = y < band.y_end ? row_at(y + 1, z) : row_at(band.y_begin - 1, z + 1);
        stream_row(sweep, {y, z, along_y, along_z, z > band.z_begin, next_row}, buffer);
      }
    }
  }

  template <bool General>
  static void collide_row(const Sweep& sweep, Index row, bool survives, RowBuffer<float> buffer) {
    const Field from = sweep.from;
    const Medium medium = sweep.medium;
    for (int x = 0; x < from.grid.cells[0]; x += width) {
      if (!survives) {
        buffer.put(x, {});
        continue;
      }
      const Cumulants<Pack> state = Compact<PlanarPacking>(from).load<Pack>(row + x);
      sweep.clock->report_faults(row + x, has_blown_up(state));
      Moments<Pack> m = emit(state, medium.local_if<General, Pack>(row + x), from.mask.solid(row + x));
      split_along(0, m);
      buffer.put(x, m);
    }
    buffer.close_ends(from.grid);
  }

  /// Where a march stands. The row that it completes lies one before in y and in z.
  struct Place {
    int y, z;
    Underway* along_y;
    /// Null until three rows have been sent.
    Underway* along_z;
    bool has_three_planes;
    Index next_row;
  };

  [[gnu::noinline]] static void stream_row(const Sweep& sweep, const Place place,
                                           const RowBuffer<float> buffer) {
    const Field to = sweep.to;
    const bool mirrored_y = to.grid.image(1, place.y).velocity < 0;
    const bool mirrored_z = to.grid.image(2, place.z).velocity < 0;
    const bool through = Compact<PlanarPacking>::bytes(to.grid) > largest_cached_field;
    const Index row = to.grid.offset({0, place.y - 1, place.z - 1});
    const char* next = static_cast<const char*>(sweep.from.data) + place.next_row * compact_cell_bytes;
    Group staged;
    for (int x = 0; x < to.grid.pitch(); x += width) {
      for (int byte = 0; byte < width * compact_cell_bytes; byte += 64) {
        __builtin_prefetch(next + Index{x} * compact_cell_bytes + byte, 0, 2);
      }
      Moments<Pack> m;
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) read(m[i], buffer.arriving(i), x);
      merge_along(0, m);
      place.along_y[x / width].stream(1, place.y, mirrored_y, m);
      if (place.along_z == nullptr) continue;
      place.along_z[x / width].stream(2, place.z, mirrored_z, m);
      if (!place.has_three_planes) continue;

      Group& group = static_cast<Group*>(to.data)[group_of(row + x)];
      PlanarPacking::put(pack(complete(to, row + x, m)), through ? staged : group, place_in_group(x));
      if (through && place_in_group(x + width) == 0) write_past_cache(staged, group);
    }
  }

  /// Corrects the boundary cells and empties the solid ones.
  LBM_INLINE static Cumulants<Pack> complete(const Field& to, Index offset, Moments<Pack> m) {
    const CellGroup& group = to.mask.groups[group_of(offset)];
    const int place = place_in_group(offset);
    const std::uint32_t boundary = group.boundary >> place & ((1U << width) - 1);
    const std::uint32_t solid = group.solid >> place & ((1U << width) - 1);
    const Correction* correction = boundary != 0 ? find_correction(to, group, place) : nullptr;
    for (std::uint32_t rest = boundary; rest != 0; rest &= rest - 1, ++correction) {
      const std::uint32_t others = ~(rest & -rest);
      LBM_UNROLL
      for (int n = 0; n < kept_count; ++n) {
        m[kept_entry(n)] = m[kept_entry(n)] + zero_where(others, Pack(correction->moments[n]));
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

#pragma once

#include <algorithm>
#include <functional>

#include "kernels/grid/selection.hpp"
#include "solver/device/buffer.hpp"

namespace lbm {

/// Moves values of selected cells between the host and a device. The cells go in pieces, so that no copy of
/// the whole grid is needed.
class Staging {
 public:
  /// Launches the task that fills or empties memory on the device.
  using Mover = std::function<void(const Selection&, void* on_device)>;
  /// Takes values for consecutive cells of a selection, from its `first` on.
  template <class T>
  using Piece = std::function<void(Index first, std::span<T>)>;

  /// For so many stored cells.
  static double bytes(double cells) { return std::clamp(cells, 0x1p16, 0x1p25); }

  Staging(Device& device, Index cells)
      : device_(device),
        on_device_(device, round_up<Index>(static_cast<Index>(bytes(static_cast<double>(cells))), 4096)),
        on_host_(device.allocate_staging(on_device_.bytes())) {}

  void read(const Selection& selection, Index cell_bytes, const Mover& mover, void* bytes) const {
    in_pieces(selection, cell_bytes, [&](const Selection& piece) {
      mover(piece, on_device_.data());
      device_.copy_later(static_cast<char*>(bytes) + (piece.first - selection.first) * cell_bytes,
                         on_device_.data(), piece.count * cell_bytes);
    });
    device_.wait();
  }

  void write(const Selection& selection, Index cell_bytes, const Mover& mover, const void* bytes) const {
    in_pieces(selection, cell_bytes, [&](const Selection& piece) {
      device_.copy(on_device_.data(),
                   static_cast<const char*>(bytes) + (piece.first - selection.first) * cell_bytes,
                   piece.count * cell_bytes);
      mover(piece, on_device_.data());
    });
  }

  template <class T>
  void download(const Selection& selection, Index values_per_cell, const Mover& mover,
                const Piece<const T>& take) const {
    const Index cell_bytes = values_per_cell * Index{sizeof(T)};
    in_pieces(selection, cell_bytes, [&](const Selection& piece) {
      read(piece, cell_bytes, mover, on_host_.get());
      take(piece.first, std::span(static_cast<const T*>(on_host_.get()), piece.count * values_per_cell));
    });
  }

  template <class T>
  void upload(const Selection& selection, const Mover& mover, const Piece<T>& fill) const {
    in_pieces(selection, sizeof(T), [&](const Selection& piece) {
      fill(piece.first, std::span(static_cast<T*>(on_host_.get()), piece.count));
      write(piece, sizeof(T), mover, on_host_.get());
    });
  }

 private:
  void in_pieces(const Selection& selection, Index cell_bytes,
                 const std::function<void(const Selection&)>& work) const {
    const Index end = selection.first + selection.count;
    for (Selection piece = selection; piece.first < end; piece.first += piece.count) {
      piece.count = std::min(on_device_.bytes() / cell_bytes, end - piece.first);
      work(piece);
    }
  }

  Device& device_;
  Buffer<char> on_device_;
  Memory on_host_;
};

}  // namespace lbm

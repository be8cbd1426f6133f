#include "solver/grid/fields.hpp"

#include <numeric>

namespace lbm {
namespace {

std::vector<int> numbers_below(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

Fields::Fields(Device& device, const Launchpad& launchpad, FieldList list, const Cells& cells,
               void* corrections)
    : device_(device),
      launchpad_(launchpad),
      list_(std::move(list)),
      bricks_(device, cells.bricks.table()),
      group_starts_(device, cells.bricks.group_starts()),
      cells_(cells.bricks.map_at(bricks_.data(), group_starts_.data())),
      groups_(device, cells.groups),
      stepped_groups_(device, cells.stepped_groups),
      counted_groups_(device, cells.counted_groups),
      flow_bytes_{Buffer<char>(device, launchpad.kernels.field_bytes(cells_)),
                  Buffer<char>(device, launchpad.kernels.field_bytes(cells_))},
      buffers_{Field{flow_bytes_[0].data(), {groups_.data()}, cells_, corrections},
               Field{flow_bytes_[1].data(), {groups_.data()}, cells_, corrections}},
      stride_(round_up(cells_.size() + group_size, margin)),
      words_(device, margin + list_.array_count() * stride_),
      array_numbers_(device, numbers_below(list_.array_count())) {
  for (const auto& [name, bundle] : list_.datasets(true)) datasets_[name] = movers(bundle);
  if (cells.block.ranks.count() == 1) return;

  const CellMap on_host = cells.bricks.map();
  const Halo& halo = halo_.emplace(Halo(cells.block).only([&](const Cell& cell) {
    return !CellMask{cells.groups.data()}.is_solid(on_host.offset(cell));
  }));
  for (const auto& [name, bundle] : list_.halos()) {
    auto [read, write] = movers(bundle);
    exchanges_[name] =
        std::make_unique<GhostExchange>(device, halo, bundle.cell_bytes, std::move(read), std::move(write));
  }
}

Fields::Movers Fields::movers(const int* arrays, int count) const {
  const auto move = [=, this](bool into_arrays) {
    return [=, this](const Selection& cells, void* records) {
      launchpad_.launch(MoveWords{{flow(), {}, cells},
                                  first_array(),
                                  stride_,
                                  arrays,
                                  count,
                                  static_cast<std::uint32_t*>(records),
                                  into_arrays});
    };
  };
  return {move(false), move(true)};
}

Fields::Movers Fields::movers(const FieldList::Bundle& bundle) {
  if (!bundle.arrays.empty())
    return movers(bundled_arrays_.emplace_back(device_, bundle.arrays).data(),
                  static_cast<int>(bundle.arrays.size()));
  return {[this](const Selection& cells, void* records) {
            launchpad_.launch(ReadRecords{{flow(), {}, cells}, records});
          },
          [this](const Selection& cells, void* records) {
            launchpad_.launch(WriteRecords{{flow(), {}, cells}, records});
          }};
}

GhostExchange* Fields::halo(const std::string& name) const {
  return halo_ ? exchanges_.at(name).get() : nullptr;
}

void Fields::fill_ghosts(const std::string& name) const {
  if (GhostExchange* const exchange = halo(name)) exchange->fill();
}

}  // namespace lbm

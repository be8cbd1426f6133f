#pragma once

#include <optional>

#include "solver/device/launchpad.hpp"
#include "solver/grid/bricks.hpp"
#include "solver/grid/field_list.hpp"
#include "solver/grid/ghost_exchange.hpp"

namespace lbm {

/// The fields of a list on a device, with their halos. All start at zero, which for the flow is rest.
class Fields {
 public:
  /// Where a block's cells lie, and what they are.
  struct Cells {
    const Block& block;
    const Bricks& bricks;
    std::vector<CellGroup> groups;
    /// Empty, unless another grid overlaps this one. See `stepped` and `counted`.
    std::vector<CellGroup> stepped_groups, counted_groups;
  };

  /// Collective. The device and the launchpad must outlive this.
  Fields(Device& device, const Launchpad& launchpad, FieldList list, const Cells& cells, void* corrections);
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  ~Fields() = default;

  const FieldList& list() const { return list_; }
  const CellMap& cells() const { return cells_; }

  /// The buffer that holds the flow, and the one that the next sweep fills.
  const Field& flow() const { return buffers_[current_]; }
  const Field& next_flow() const { return buffers_[1 - current_]; }
  /// The same, in which the idle cells of an overlap count as solid; or all its foreign ones.
  Field stepped(const Field& flow) const { return with_groups(flow, stepped_groups_); }
  Field counted(const Field& flow) const { return with_groups(flow, counted_groups_); }
  int current() const { return current_; }
  void swap() { current_ = 1 - current_; }

  /// A field's first array. The next lies `stride` words on.
  template <class T>
  T* array(const std::string& name) const {
    return reinterpret_cast<T*>(first_array() + list_.array_of(name) * stride_);
  }
  Index stride() const { return stride_; }

  /// These launch what copies the selected cells' records out of the fields or into them.
  struct Movers {
    GhostExchange::Mover read, write;
  };
  const Movers& dataset(const std::string& name) const { return datasets_.at(name); }
  /// Of a field of one word.
  Movers movers_of(const std::string& name) const {
    return movers(array_numbers_.data() + list_.array_of(name), 1);
  }

  /// Null on one rank.
  GhostExchange* halo(const std::string& name) const;
  /// Collective.
  void fill_ghosts(const std::string& name) const;

 private:
  /// A stencil may read up to a group beyond an array's ends.
  static constexpr Index margin = 64;

  static Field with_groups(Field flow, const Buffer<CellGroup>& groups) {
    if (groups.count() > 0) flow.mask = {groups.data()};
    return flow;
  }
  std::uint32_t* first_array() const { return words_.data() + margin; }
  Movers movers(const int* arrays, int count) const;
  Movers movers(const FieldList::Bundle& bundle);

  Device& device_;
  const Launchpad& launchpad_;
  FieldList list_;
  Buffer<Brick> bricks_;
  Buffer<Cell> group_starts_;
  CellMap cells_;
  Buffer<CellGroup> groups_, stepped_groups_, counted_groups_;
  std::array<Buffer<char>, 2> flow_bytes_;
  std::array<Field, 2> buffers_;
  int current_ = 0;
  Index stride_;
  Buffer<std::uint32_t> words_;
  /// 0, 1, 2 and so on; and the arrays of each bundle.
  Buffer<int> array_numbers_;
  std::vector<Buffer<int>> bundled_arrays_;
  std::map<std::string, Movers> datasets_;
  std::optional<Halo> halo_;
  std::map<std::string, std::unique_ptr<GhostExchange>> exchanges_;
};

}  // namespace lbm

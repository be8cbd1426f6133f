#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/flow/storage.hpp"
#include "kernels/grid/field.hpp"

namespace lbm {

/// Some 32-bit words for each stored cell of a level.
struct FieldSpec {
  std::string name;
  int words = 1;
  /// Fields that name the same halo fill their ghosts together, in one message. Empty if they have none.
  std::string halo;
  /// Fields that name the same dataset share it in a checkpoint. Empty if they are no state.
  std::string dataset;
  /// Names the meaning of the dataset's bytes, for later releases too.
  std::string form;
  /// Means are state only once they have begun.
  bool is_mean = false;
};

/// The name of the flow's own field, and of its halo and its dataset.
inline constexpr const char* flow_field = "flow";

/// The one list of a level's fields. Allocation, halos, checkpoints and the estimates of memory and disk all
/// follow from it.
class FieldList {
 public:
  /// Some fields that are traded or stored together.
  struct Bundle {
    std::string form;
    /// See `array_of`. Empty for the flow, whose words its layout arranges.
    std::vector<int> arrays;
    Index cell_bytes = 0;
  };

  /// Begins with the flow.
  explicit FieldList(Storage storage);

  void add(FieldSpec field);
  /// Counts a table that its owner keeps for each group.
  void add_group_table(Index bytes) { group_bytes_ += bytes; }

  Storage storage() const { return storage_; }
  bool has(const std::string& name) const { return first_arrays_.contains(name); }

  /// Each word of the fields after the flow has an array, in the order of the list. This gives a field's
  /// first.
  int array_of(const std::string& name) const { return first_arrays_.at(name); }
  int array_count() const { return array_count_; }

  std::map<std::string, Bundle> halos() const { return bundles(&FieldSpec::halo, true); }
  std::map<std::string, Bundle> datasets(bool with_means) const {
    return bundles(&FieldSpec::dataset, with_means);
  }

  /// For each stored cell.
  double memory_bytes() const;
  Index checkpoint_bytes(bool with_means) const;

 private:
  std::map<std::string, Bundle> bundles(std::string FieldSpec::*key, bool with_means) const;

  Storage storage_;
  std::vector<FieldSpec> fields_;
  std::map<std::string, int> first_arrays_;
  int array_count_ = 0;
  Index group_bytes_ = sizeof(CellGroup);
};

/// That of a flow's dataset.
const char* form_of(Storage storage);

}  // namespace lbm

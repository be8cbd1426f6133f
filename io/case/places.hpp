#pragma once

#include <map>

#include "io/case/entry.hpp"

namespace lbm {

/// The faces, parts and named solids that a boundary's `at` may name, and the boundaries that have named
/// them.
class Places {
 public:
  /// `parts` has the names of all, even of those that could not be read. The setup must outlive this.
  Places(const Options& parts, Setup& setup);

  /// Gives the place that an entry names to the setup's last boundary.
  void read(const Entry& entry);
  std::optional<int> part_named(std::string_view name) const;

 private:
  struct Owners {
    /// Numbers of boundaries. Of those that are alike in what they may share with, only the first.
    std::vector<int> distinct;
    int latest = -1;
  };

  void check_solid(const Entry& entry, const std::string& part, const std::string& solid) const;
  void refuse_second_owner(const Entry& entry, const Owners& owners) const;
  void add_owner(Owners& owners) const;

  Setup& setup_;
  /// The faces, and then the parts.
  Options surfaces_;
  std::map<std::string_view, int> surface_numbers_;
  /// By a part's name: its mesh, and the names of its solids in order.
  std::map<std::string_view, std::pair<const Mesh*, std::vector<std::string>>> solids_;
  /// By surface and named solid.
  std::map<std::pair<int, std::string>, Owners> owners_;
};

}  // namespace lbm

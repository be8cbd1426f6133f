#pragma once

#include <deque>

#include "io/results/summary.hpp"
#include "solver/monitors/solid_links.hpp"

namespace lbm {

/// The forces on the named solids of each part that has several, and their means. They are no columns of the
/// history, as there may be thousands. All functions are collective.
class SolidForces {
 public:
  /// Takes up what the simulation has kept from before a resume. It must outlive this.
  explicit SolidForces(Simulation& simulation);

  /// To be called at the steps, and with the weights, that make the history's means.
  void add_sample(double weight);
  /// They add up to the parts' forces in the record.
  std::vector<ForcesBySolid> results(const RunRecord& record);

 private:
  struct SplitPart {
    int part, first_number;
    std::vector<std::string> names;
  };
  struct Gauge {
    /// Null for the resting one.
    const TurningGrid* grid;
    SolidLinks links;
  };

  /// By number, on the map.
  std::vector<Vec3> measure();
  std::string key_of(const SplitPart& split) const;

  Simulation& simulation_;
  std::vector<SplitPart> parts_;
  /// For each part and each solid of its mesh.
  std::vector<std::vector<int>> numbers_;
  int count_ = 0;
  /// Made when first needed.
  std::deque<Gauge> gauges_;
};

}  // namespace lbm

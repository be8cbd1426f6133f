#pragma once

#include "solver/boundaries/link_list.hpp"
#include "solver/boundaries/patch_area.hpp"

namespace lbm {

/// Turns what a boundary is given into drives for its links (CutLink::drive), in SI units: for all the
/// patches of an inlet, or for one of an outlet or a moving wall. Each rank has its own links, and totals are
/// over all ranks, so whatever gives a Term is collective.
class Drive {
 public:
  struct Term {
    /// One for each link: a speed, or at an outlet the pressure less its mean.
    std::vector<double> links;
    /// The flow into the air in m3/s, or at an outlet the mean pressure.
    double total = 0;
    double largest_speed = 0;
    double lowest_pressure = 0, highest_pressure = 0;
  };

  /// The setup and the voxels must outlive this.
  Drive(const Setup& setup, const Voxels& voxels, const std::vector<int>& patches, const LinkList& list);

  const BoundaryCondition& boundary() const { return boundary_; }
  Role role() const { return role_; }
  int first_patch() const { return first_patch_; }
  const std::vector<Site>& sites() const { return sites_; }
  /// Their numbers in the list, and for each site its link's place among them.
  const std::vector<Index>& links() const { return links_; }
  Index place_of(std::size_t site) const { return places_[site]; }
  /// Over all ranks: the links that run along an axis, and the whole grid's cells that have them.
  Index open_cells() const { return open_cells_; }
  const Bounds& extent() const { return extent_; }

  bool varies_in_time() const;
  /// Whether its links need new drives as the run goes on.
  bool changes() const { return varies_in_time() || boundary_.turbulence; }
  /// Whether its formulas have finite values then.
  bool holds_at(double time) const;
  Term at(double time) const;

  /// Whether it is a steady term plus, for each of up to three parameters, a fixed term times a function of
  /// time.
  bool is_separable() const;
  Term steady_term() const;
  std::vector<Term> unit_terms() const;
  /// For each time, the factors of the unit terms.
  std::vector<Vec3> factors(std::span<const double> times) const;

  /// The links' drives for `velocity(site)`.
  std::vector<double> push(const std::function<Vec3(std::size_t)>& velocity) const;
  /// The velocity at each site; with a flow rate, of unit speed.
  std::vector<Vec3> velocities(double time) const;

 private:
  /// Up to three numbers at each point.
  using Values = std::vector<Vec3>;

  Values evaluate(double time, bool steady_only) const;
  Term respond(const Values& values) const;
  Term respond_with_pressure(const Values& values) const;
  Vec3 velocity_at(std::size_t site, const Vec3& value) const;
  double inflow_of(const std::vector<double>& links) const;

  const BoundaryCondition& boundary_;
  Ranks ranks_;
  Role role_;
  int first_patch_;
  double cell_area_;
  /// With their keys.
  std::vector<std::pair<const Profile*, std::string>> parameters_;
  std::vector<Site> sites_;
  std::vector<Index> links_, places_;
  /// The first sites come side by side of an inlet's cells.
  Index side_count_ = 0;
  /// Set if the flow is to be the integral of a velocity over them.
  std::optional<std::vector<AreaElement>> elements_;
  /// Those of the sites, and then of the elements.
  std::vector<Vec3> points_;
  Index open_cells_ = 0;
  Bounds extent_;
};

/// Collective. Changes drives, each by a share of its size, until they add up to `sum` over all ranks.
/// Returns the share.
double balance(std::vector<double>& drives, double sum, const Ranks& ranks);

}  // namespace lbm

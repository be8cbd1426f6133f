#pragma once

#include "solver/boundaries/link_list.hpp"
#include "solver/boundaries/patch_area.hpp"
#include "solver/geometry/ground.hpp"
#include "solver/setup/signal.hpp"

namespace lbm {

/// Turns what a boundary is given into wall terms for its links (CutLink::wall_term), in SI units: for all
/// the patches of an inlet, or for one of an outlet or a moving wall. Each rank has its own links, and totals
/// are over all ranks and levels, so whatever gives a Term is collective.
class BoundaryValues {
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
  BoundaryValues(const Setup& setup, const VoxelLevels& levels, const std::vector<int>& patches,
                 const std::vector<LinkList>& lists);

  const BoundaryCondition& boundary() const { return boundary_; }
  Role role() const { return role_; }
  int first_patch() const { return first_patch_; }
  const std::vector<BoundaryPoint>& sites() const { return sites_; }
  /// Level by level, their numbers in that level's list; and for each site its link's place among them.
  const std::vector<Index>& links() const { return links_; }
  Index place_of(std::size_t site) const { return places_[site]; }
  /// Where each level's links begin, and those of the last one end.
  const std::vector<Index>& level_starts() const { return level_starts_; }
  /// For each link, the mass that its wall term moves, over that of a link of the coarsest level.
  const std::vector<double>& link_weights() const { return link_weights_; }
  /// Over all ranks, in cells of the coarsest level: the links that run along an axis, and the cells that
  /// have them.
  double open_cells() const { return open_cells_; }
  const Bounds& extent() const { return extent_; }
  /// Of an outlet: the flow through its links at unit speed, in sides of the coarsest cells.
  double link_area() const;
  /// In m2, where the air touches it. Zero for whole faces that meet no part, and for outlets that do not
  /// need it.
  double true_area() const { return true_area_; }
  /// The coarsest that it lies on.
  int level() const { return level_; }
  /// In m3/s, for some wall terms.
  double inflow_of(const std::vector<double>& links) const;
  /// Under a wind profile.
  const std::optional<Ground>& ground() const { return ground_; }
  /// Where the boundary's values are taken for a point on it: a profile counts from the local ground.
  Vec3 levelled(const Vec3& point) const { return ground_ ? ground_->levelled(point) : point; }
  /// In place of the pressure that an outlet was given.
  void set_pressure(Profile pressure) { parameters_.front().first = std::move(pressure); }

  bool varies_in_time() const;
  /// Whether its links need new wall terms as the run goes on.
  bool changes() const { return varies_in_time() || boundary_.turbulence; }
  /// Whether its formulas have finite values then.
  bool holds_at(double time) const;
  Term at(double time) const;

  /// Whether it is a steady term plus, for each of up to three parameters, a fixed term times a function of
  /// time.
  bool is_separable() const;
  Term steady_term() const;
  std::vector<Term> unit_terms(double time = 0) const;
  /// For each unit term its parameter at a few points, or once if it is the same at all. A direction's
  /// components follow.
  std::vector<std::vector<Signal>> scouts(double horizon) const;

  /// The links' wall terms for `velocity(site)`.
  std::vector<double> push(const std::function<Vec3(std::size_t)>& velocity) const;
  /// The velocity at each site; with a flow rate, of unit speed.
  std::vector<Vec3> velocities(double time) const;

 private:
  /// Up to three numbers at each point.
  using Values = std::vector<Vec3>;

  Values evaluate(double time, bool steady_only) const;
  Term respond(const Values& values, double time) const;
  /// Of the air at a set flow rate, if the case gives one.
  std::optional<Vec3> direction_at(double time) const;
  Term respond_with_pressure(const Values& values) const;
  Vec3 velocity_at(std::size_t site, const Vec3& value, const std::optional<Vec3>& direction) const;
  void list_links(const std::vector<LinkList>& lists);
  void find_pieces(const VoxelLevels& levels);
  /// Gives each piece its true flow. Returns the most by which that has raised a speed.
  double fit_pieces(std::vector<double>& links,
                    const std::function<Vec3(std::size_t)>& velocity_of_element) const;
  void measure(const VoxelLevels& levels);

  const BoundaryCondition& boundary_;
  Ranks ranks_;
  Role role_;
  int first_patch_;
  double cell_area_;
  /// With their keys.
  std::vector<std::pair<Profile, std::string>> parameters_;
  std::vector<BoundaryPoint> sites_;
  std::vector<Index> links_, places_, level_starts_{0};
  std::vector<double> link_weights_;
  /// By level, see Lattice.
  std::vector<double> area_shares_;
  /// The first sites come side by side of an inlet's cells.
  Index side_count_ = 0;
  /// If there are any pieces, the flow of each is the integral of a velocity over its elements.
  std::vector<AreaElement> elements_;
  int piece_count_ = 0;
  std::vector<int> element_pieces_, link_pieces_;
  double true_area_ = 0;
  /// Those of the sites, and then of the elements.
  std::vector<Vec3> points_;
  double open_cells_ = 0;
  int level_ = 0;
  Bounds extent_;
  std::optional<Ground> ground_;
};

/// Collective. Changes wall terms, each by a share of its size, until with their weights they add up to `sum`
/// over all ranks. Returns the share.
double balance(std::vector<double>& wall_terms, const std::vector<double>& weights, double sum,
               const Ranks& ranks);

}  // namespace lbm

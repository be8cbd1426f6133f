// The readers of a case's sections. Each adds what it reads to the case; all but the first need the domain.
#pragma once

#include "io/case/case.hpp"
#include "io/case/entry.hpp"
#include "io/case/study.hpp"

namespace lbm {

void read_domain(const Entry& section, Case& result);
void read_geometry(const Entry& section, Case& result);
void read_boundaries(const Entry& section, const Options& parts, Case& result);
void read_heat(const Entry& section, const Entry& fluid, Setup& setup);
void read_scalars(const Entry& section, Setup& setup);
/// From their names alone, which all formulas need before anything is read. Null if there are none.
std::shared_ptr<ControlOutputs> declare_controls(const Node& document);
void read_controls(const Entry& section, Case& result);
std::vector<Threshold> read_thresholds(const Entry& stop_when);
void read_zones(const Entry& section, Case& result);
void read_rotor(const Entry& entry, const Part& shape, Zone& zone);
/// The first sets the domain's level of detail, before any shape is read. The second needs all that may be
/// named.
void read_level_of_detail(const Entry& section, Domain& domain);
void read_refine(const Entry& section, Case& result);
Comfort read_comfort(const Entry& section, const Setup& setup);
Study read_study(const Entry& section);
void read_probes(const Entry& section, Case& result);
void read_output(const Entry& section, const Options& parts, Case& result);

/// Of a key that has no meaning without a temperature.
void require_heat(const Entry& entry, const Setup& setup);
/// A map from the names of scalars.
Profiles read_scalar_profiles(const Entry& entry, const Setup& setup);
/// The keys `temperature` and `scalars` of a map, and its key `removes`, as far as it has them.
Profiles read_carried(const Entry& owner, const Setup& setup);
Shares read_removes(const Entry& owner, const Setup& setup);

/// The keys of a part and of a wall that concern heat. The wall must have its places.
void read_part_heat(const Entry& entry, const Setup& setup, Part& part);
void read_wall_heat(const Entry& wall, const Setup& setup, BoundaryCondition& boundary);

/// An inlet's `profile` and `turbulence`, as far as it has them.
void read_inflow(const Entry& entry, const Domain& domain, BoundaryCondition& inlet);
/// Hands the table that an entry names to `take`, which may throw an InputError that completes "cannot read
/// it: " and ends with its remedy.
void read_table(const Entry& entry, const Options& columns,
                const std::function<void(const TextTable&)>& take);

/// Of a key that the user picks, and that names a file or a column.
void check_spelling(const Entry& entry);

/// Of a map that has the keys of a shape, and perhaps others.
Part read_shape(const Entry& entry, const Domain& domain);

/// `center`, `axis` and `speed`.
Rotation read_rotation(const Entry& entry);

/// `min` and `max`, which may be level on one axis.
Bounds read_bounds(const Entry& entry);

/// A point that must lie in the domain or on its faces.
Vec3 read_point_in(const Domain& domain, const Entry& entry);

}  // namespace lbm

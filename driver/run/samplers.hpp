// The observers that sample the flow at many points, each into files of its own. The first rank writes them.
#pragma once

#include "driver/run/observers.hpp"

namespace lbm {

std::string probe_file(const Probe& probe);
std::string plane_stem(const Plane& plane);
std::string surface_stem(const std::string& part);

/// Of a line or a set of points.
Observer probe_observer(Simulation& simulation, const Probe& probe, ResultsFolder& folder);
Observer plane_observer(Simulation& simulation, const Plane& plane, ResultsFolder& folder);
Observer surface_observer(Simulation& simulation, int part, const std::optional<Coefficients>& coefficients,
                          const Interval& every, ResultsFolder& folder);

}  // namespace lbm

#pragma once

#include "io/case/case.hpp"

namespace lbm {

/// How far a side of the domain moves, at most and over its length, if the cells grow by a factor. It is
/// infinite where they would not fit: into a periodic side, or twice into any side that had more than one.
double misfit_of(const Domain& domain, double coarsening);

/// Makes the cells of all levels larger by a factor that fits, and a set step as much longer. A side of one
/// cell grows with it, and so does all that is given for the whole thickness.
void coarsen_case(double coarsening, Case& definition);

}  // namespace lbm

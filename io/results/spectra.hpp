// How the history's columns swing.
#pragma once

#include "io/results/table.hpp"

namespace lbm {

inline constexpr const char* spectra_file = "spectra.csv";

struct Spectra {
  /// First the frequency, and then each column's variance for each hertz. Empty if the rows are too few.
  std::vector<Series> table;
  /// Of the columns that have one.
  Row main_frequencies;
};

/// Of the rows from a time on. The first series is the time.
Spectra spectra_of(const std::vector<Series>& history, double from);

}  // namespace lbm

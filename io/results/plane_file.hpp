#pragma once

#include "io/results/vtk_files.hpp"

namespace lbm {

/// One array of a level plane.
struct PlaneField {
  VtkImage image;
  /// Of each point over the image.
  std::vector<double> heights;
  /// NaN where there is no air.
  std::vector<double> values;
};

/// From the last file of one of a results folder's planes. Throws an InputError if that cannot be read.
PlaneField read_last_plane(const std::filesystem::path& results, const std::string& plane, const char* array);

}  // namespace lbm

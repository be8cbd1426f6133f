#pragma once

#include <array>
#include <span>
#include <vector>

namespace lbm {

/// To the right and upwards, as shares of a picture's width and height.
using PicturePoint = std::array<double, 2>;
/// It runs with the flow.
using Streamline = std::vector<PicturePoint>;

/// Evenly spaced lines, after Jobard and Lefer (1997), through velocities at the centres of square pixels,
/// row by row. They end at NaN, and where the air is slower than `least_speed`.
std::vector<Streamline> trace_streamlines(int width, int height, std::span<const float> right,
                                          std::span<const float> up, double least_speed);

}  // namespace lbm

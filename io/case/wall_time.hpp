#pragma once

#include <string>

namespace lbm {

/// The seconds in a time such as `4h`, or in one of Slurm's: MM:SS, HH:MM:SS, D-HH, D-HH:MM or D-HH:MM:SS. A
/// bare number is in seconds. Throws an InputError.
double parse_wall_time(const std::string& text);

}  // namespace lbm

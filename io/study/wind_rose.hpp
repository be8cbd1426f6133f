#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace lbm {

/// How often the wind blows from where, and how hard.
class WindRose {
 public:
  /// An EPW weather file, or a table of Weibull distributions. Throws an InputError that completes "cannot
  /// read it: ".
  explicit WindRose(const std::filesystem::path& file);

  /// Bearings in degrees, at which it should be simulated: the table's, or twelve.
  std::vector<double> directions() const;

  /// The winds that one bearing stands for.
  class Sector {
   public:
    /// The share of all time in which these blow faster than that.
    double share_above(double speed) const;

   private:
    friend class WindRose;
    struct Weibull {
      double share, scale, shape;
    };
    std::vector<Weibull> distributions_;
    /// Rising speeds, each with the share of the time at or above it.
    std::vector<std::pair<double, double>> hours_;
  };
  /// Each wind goes to the nearest bearing, or in equal parts to the nearest ones.
  std::vector<Sector> sectors(std::span<const double> bearings) const;

 private:
  struct Wind {
    double bearing, share;
    /// An hour's speed has no shape; a distribution's is its scale.
    double speed, shape;
  };

  void read_weather(const std::string& text);
  void read_distributions(const std::string& bytes);

  std::vector<Wind> winds_;
};

}  // namespace lbm

// An inlet's keys `profile` and `turbulence`.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

using OfHeight = std::function<double(double)>;

Profile over_ground(const Domain& domain, double factor, const OfHeight& law) {
  if (factor == 0) return {};
  return {.of_space = [=, ground = domain.min[2]](std::span<const Vec3> points) {
    std::vector<double> values;
    for (const Vec3& point : points) values.push_back(factor * law(std::max(0.0, point[2] - ground)));
    return values;
  }};
}

/// Linear between the rows, and beyond them level.
OfHeight column_of(const TextTable& table, std::string_view name) {
  std::vector<std::pair<double, double>> rows;
  const std::vector<double> heights = table.numbers("z", Dimension::length);
  for (const double value : table.numbers(name, Dimension::speed)) {
    if (value < 0) {
      throw InputError(
          fmt::format("its column {} has a negative value, in line {}. Give speeds without a sign.", name,
                      table.lines[rows.size()]));
    }
    rows.emplace_back(heights[rows.size()], value);
  }
  std::sort(rows.begin(), rows.end());
  if (std::adjacent_find(rows.begin(), rows.end(),
                         [](const auto& a, const auto& b) { return a.first == b.first; }) != rows.end())
    throw InputError("two of its rows have the same z. Remove one.");
  return [rows](double height) {
    const auto above = std::lower_bound(rows.begin(), rows.end(), std::pair(height, 0.0));
    if (above == rows.begin() || above == rows.end())
      return above == rows.end() ? rows.back().second : above->second;
    const auto below = above - 1;
    return std::lerp(below->second, above->second, (height - below->first) / (above->first - below->first));
  };
}

OfHeight read_profile_table(const Entry& entry, const Domain& domain, std::optional<Triple<Profile>>& rms) {
  OfHeight speed;
  read_table(entry, {"z", "U"}, [&](const TextTable& table) {
    speed = column_of(table, "U");
    // The ratios of the atmosphere in IEC 61400-1.
    const std::map<std::string_view, double> ratios{{"u_rms", 1}, {"v_rms", 0.8}, {"w_rms", 0.5}};
    const auto given =
        std::find_if(ratios.begin(), ratios.end(), [&](const auto& each) { return table.has(each.first); });
    if (given == ratios.end()) return;
    const auto profile = [&](std::string_view name) {
      const std::string_view source = table.has(name) ? name : given->first;
      return over_ground(domain, ratios.at(name) / ratios.at(source), column_of(table, source));
    };
    rms = {profile("u_rms"), profile("v_rms"), profile("w_rms")};
  });
  return speed;
}

OfHeight read_law(const Entry& law) {
  const double speed = law.at("speed").number();
  const double height = law.at("height").number();
  if (law.key() == "log") {
    const double roughness = law.at("roughness_length").number();
    return [=](double z) { return speed * std::log1p(z / roughness) / std::log1p(height / roughness); };
  }
  const double exponent = law.at("exponent").number();
  return [=](double z) { return speed * std::pow(z / height, exponent); };
}

Vec3 direction_of_profile(const Entry& profile, const Domain& domain, const BoundaryCondition& inlet) {
  if (inlet.direction) return normalized(*inlet.direction);
  if (inlet.faces.size() != 1 || !inlet.parts.empty())
    profile.fail(
        "on a part or on several faces, a profile must be told which way to blow. Add a `direction`.");
  const int face = inlet.faces.front();
  return domain.frame.vector_to_map(link_vector(along(face_axis(face), -face_sign(face))));
}

}  // namespace

void read_inflow(const Entry& entry, const Domain& domain, BoundaryCondition& inlet) {
  std::optional<Triple<Profile>> rms;
  const std::optional<Entry> profile = entry.find("profile");
  inlet.has_profile = profile.has_value();
  if (profile) {
    const Entry law = profile->alternative();
    const OfHeight speed = law.key() == "table" ? read_profile_table(law, domain, rms) : read_law(law);
    const Vec3 way = direction_of_profile(*profile, domain, inlet);
    for (int axis = 0; axis < 3; ++axis) inlet.velocity[axis] = over_ground(domain, way[axis], speed);
  }
  const std::optional<Entry> turbulence = entry.find("turbulence");
  if (!turbulence) return;
  if (turbulence->find("intensity")) rms.reset();
  inlet.turbulence = {rms ? 0 : turbulence->at("intensity").number(), rms, turbulence->at("length").number(),
                      static_cast<std::uint64_t>(turbulence->at("seed").integer())};
}

}  // namespace lbm

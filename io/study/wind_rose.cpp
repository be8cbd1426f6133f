#include "io/study/wind_rose.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "io/files/input_file.hpp"
#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"
#include "io/text/table_fields.hpp"
#include "io/text/text_table.hpp"

namespace lbm {
namespace {

std::vector<double> read_bearings(TextTable table) {
  constexpr std::array points{"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                              "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};
  const std::size_t column = table.columns_named("direction").front();
  for (TableRow& row : table.rows) {
    const auto* const point = std::ranges::find(points, lower_case(row[column]));
    if (point != points.end())
      row[column] = fmt::format("{}", 22.5 * static_cast<double>(point - points.begin()));
  }
  if (table.units[column].empty() && split_heading(table.names[column]).second.empty())
    table.units[column] = "deg";
  std::vector<double> bearings = table.numbers("direction", Dimension::angle);
  for (double& bearing : bearings) bearing = std::round(bearing * 180e6 / std::numbers::pi) / 1e6;
  return bearings;
}

/// Fractions or percentages. What they leave is calm.
std::vector<double> read_shares(const TextTable& table) {
  std::vector<double> shares = table.numbers("frequency", Dimension::none);
  const double sum = std::reduce(shares.begin(), shares.end());
  const double whole = sum > 50 ? 100 : 1;
  if (sum <= 0.5 * whole || sum > 1.02 * whole) {
    throw InputError(fmt::format(
        "its frequencies add up to {:.4g}. Give shares of all time, which add up to 1 or 100 less the calms.",
        sum));
  }
  for (double& share : shares) share /= std::max(whole, sum);
  return shares;
}

}  // namespace

WindRose::WindRose(const std::filesystem::path& file) {
  const std::string bytes = read_input(file, 200, "Take fewer years.");
  lower_case(file.extension().string()) == ".epw" ? read_weather(as_utf8(bytes)) : read_distributions(bytes);
}

void WindRose::read_weather(const std::string& text) {
  constexpr std::size_t direction_field = 20;
  constexpr double missing = 999;
  Scanner scanner(text);
  for (int line = 1; !scanner.is_at_end(); ++line) {
    const std::string_view row = scanner.rest_of_line();
    // A spreadsheet may have saved it with its own separator.
    constexpr std::array separators{',', ';', '\t'};
    const char separator = *std::ranges::max_element(
        separators, {}, [&](char each) { return std::ranges::count(row, each) * (each == ',' ? 1 : 2); });
    const TableRow fields = split_fields(row, separator).value_or(TableRow{});
    const bool is_hour = !fields.empty() && is_number(fields.front());
    if (!is_hour && (winds_.empty() || std::ranges::all_of(fields, &std::string::empty))) continue;
    const auto number = [&](std::size_t field) {
      return field + 1 < fields.size() ? to_number(with_point(fields[field])).value_or(-1) : -1;
    };
    const double bearing = number(direction_field);
    const double speed = number(direction_field + 1);
    if (bearing == missing || speed == missing) continue;
    if (!(bearing >= 0 && bearing <= 360 && speed >= 0 && speed < 150)) {
      throw InputError(
          fmt::format("line {} has no direction and speed of the wind in its fields 21 and 22, or is cut "
                      "short. Take the file as it was published.",
                      line));
    }
    winds_.push_back({bearing, 0, speed, 0});
  }
  constexpr std::size_t least_hours = 24;
  if (winds_.size() < least_hours)
    throw InputError("it has the wind of less than a day. Name an EPW file of a whole year.");
  for (Wind& wind : winds_) wind.share = 1 / static_cast<double>(winds_.size());
}

void WindRose::read_distributions(const std::string& bytes) {
  const TextTable table = parse_table(bytes, {"direction", "frequency", "weibull_scale", "weibull_shape"});
  const std::vector<double> bearings = read_bearings(table);
  const std::vector<double> shares = read_shares(table);
  const std::vector<double> scales = table.numbers("weibull_scale", Dimension::speed);
  const std::vector<double> shapes = table.numbers("weibull_shape", Dimension::none);
  std::set<double> seen;
  for (std::size_t row = 0; row < bearings.size(); ++row) {
    const auto refuse = [&](const char* what) {
      throw InputError(fmt::format("line {} {}", table.lines[row], what));
    };
    if (bearings[row] < 0 || bearings[row] > 360)
      refuse("has a direction outside 0 to 360 degrees. Give the bearing that the wind comes from.");
    if (!seen.insert(std::fmod(bearings[row], 360)).second) refuse("repeats a direction. Give each once.");
    if (shares[row] < 0 || (shares[row] > 0 && (scales[row] <= 0 || shapes[row] <= 0)))
      refuse("has a value that is not above zero. Mend it.");
    if (shares[row] > 0)
      winds_.push_back({std::fmod(bearings[row], 360), shares[row], scales[row], shapes[row]});
  }
}

std::vector<double> WindRose::directions() const {
  std::set<double> bearings;
  for (int n = 0; n < 12 && winds_.front().shape == 0; ++n) bearings.insert(30.0 * n);
  for (const Wind& wind : winds_) {
    if (wind.shape > 0) bearings.insert(wind.bearing);
  }
  return {bearings.begin(), bearings.end()};
}

std::vector<WindRose::Sector> WindRose::sectors(std::span<const double> bearings) const {
  std::vector<Sector> all(bearings.size());
  for (const Wind& wind : winds_) {
    const auto gap = [&](double bearing) {
      return std::round(1e6 * std::abs(std::remainder(bearing - wind.bearing, 360)));
    };
    const double least = gap(std::ranges::min(bearings, {}, gap));
    const double share = wind.share / static_cast<double>(std::ranges::count(bearings, least, gap));
    for (std::size_t n = 0; n < all.size(); ++n) {
      if (gap(bearings[n]) != least) continue;
      if (wind.shape > 0) {
        all[n].distributions_.push_back({share, wind.speed, wind.shape});
      } else {
        all[n].hours_.emplace_back(wind.speed, share);
      }
    }
  }
  for (Sector& sector : all) {
    std::ranges::sort(sector.hours_);
    for (auto i = std::ssize(sector.hours_) - 2; i >= 0; --i)
      sector.hours_[i].second += sector.hours_[i + 1].second;
  }
  return all;
}

double WindRose::Sector::share_above(double speed) const {
  const auto faster = std::ranges::upper_bound(hours_, speed, {}, &std::pair<double, double>::first);
  double total = faster == hours_.end() ? 0 : faster->second;
  for (const auto& [share, scale, shape] : distributions_)
    total += share * std::exp(-std::pow(speed / scale, shape));
  return total;
}

}  // namespace lbm

#include "io/checkpoints/format_1.hpp"

#include <algorithm>
#include <stdexcept>

namespace lbm {
namespace {

/// The meaning of an owner's numbers: single ones, and after those lists of equal length.
struct Meaning {
  std::string owner_prefix;
  std::vector<std::string> numbers;
  std::vector<std::string> lists;
  /// Whether the lists take turns, or else follow each other.
  bool is_interleaved = false;
};

std::vector<Meaning> meanings() {
  return {
      {"account of ", {"total", "rate", "value", "mass", "mass_steps", "mass_out"}},
      {"ambient pressure", {"pressure"}},
      {"averages after step", {"step"}},
      {"balance of mass", {"time", "mass"}},
      {"balance of scalar ", {"time", "amount"}, {"totals", "volume_times", "volumes_out"}, true},
      {"last step in the means", {"step"}},
      {"leaks of the walls", {}, {"mass_corrections", "last_defects"}},
      {"mean of ", {"batch_size", "rest", "rest_size"}, {"batches"}},
      {"outlet ", {"set_density", "density", "steady_speed", "entry_speed"}},
      {"steps in one of the transport", {"steps"}},
      {"zero and scale of ", {"zero", "scale"}},
      {"zone ", {"rise", "slow_rise", "last_flow"}},
  };
}

StateEntry named_entry(const Meaning& meaning, const std::vector<double>& numbers) {
  StateEntry entry;
  const std::size_t first = meaning.numbers.size();
  for (std::size_t i = 0; i < first; ++i) entry[meaning.numbers[i]] = {numbers.at(i)};
  const std::size_t lists = meaning.lists.size();
  for (std::size_t list = 0; list < lists; ++list) {
    std::vector<double>& values = entry[meaning.lists[list]];
    values.resize((numbers.size() - first) / lists);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = numbers[first + (meaning.is_interleaved ? i * lists + list : list * values.size() + i)];
  }
  return entry;
}

}  // namespace

StateValues named_values(const UnnamedValues& values) {
  const std::vector<Meaning> known = meanings();
  StateValues named;
  for (const auto& value : values) {
    const auto meaning = std::find_if(known.begin(), known.end(), [&](const Meaning& each) {
      return value.first.starts_with(each.owner_prefix);
    });
    if (meaning == known.end()) throw std::invalid_argument("it has the unknown value `" + value.first + "`");
    named[value.first] = named_entry(*meaning, value.second);
  }
  if (!named.contains("ambient pressure")) named[reference_beyond_outlets_key] = {};
  return named;
}

}  // namespace lbm

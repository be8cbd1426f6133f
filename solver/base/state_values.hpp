// The small parts of a run's state, which are the same on all ranks.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lbm {

/// One owner's numbers, or lists of numbers, by name.
using StateEntry = std::map<std::string, std::vector<double>>;

/// By their owners. All names are part of the checkpoints' format.
using StateValues = std::map<std::string, StateEntry>;

inline double number_in(const StateEntry& entry, const std::string& name) { return entry.at(name).at(0); }

/// Nothing if there is no such owner.
inline std::optional<double> find_number(const StateValues& values, const std::string& owner,
                                         const std::string& name) {
  const auto found = values.find(owner);
  return found == values.end() ? std::nullopt : std::optional(number_in(found->second, name));
}

/// The owners on a finer level carry its number before their names.
inline std::string level_prefix(int level) {
  return level == 0 ? "" : "level " + std::to_string(level) + ": ";
}

inline void add_with_prefix(StateValues& values, const std::string& prefix, const StateValues& own) {
  for (const auto& [owner, entry] : own) values[prefix + owner] = entry;
}

inline StateValues values_under(const StateValues& values, const std::string& prefix) {
  StateValues own;
  for (const auto& [owner, entry] : values) {
    if (owner.starts_with(prefix)) own[owner.substr(prefix.size())] = entry;
  }
  return own;
}

/// The members of a T that are state.
template <class T>
struct StateMembers {
  std::map<std::string, double T::*> by_name;

  StateEntry save(const T& owner) const {
    StateEntry entry;
    for (const auto& [name, member] : by_name) entry[name] = {owner.*member};
    return entry;
  }

  void restore(const StateEntry& entry, T& owner) const {
    for (const auto& [name, member] : by_name) owner.*member = number_in(entry, name);
  }
};

}  // namespace lbm

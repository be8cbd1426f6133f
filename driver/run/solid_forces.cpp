#include "driver/run/solid_forces.hpp"

namespace lbm {
namespace {

constexpr std::string_view solid_means_prefix = "forces on the solids of ";
/// With more solids most cells lie at a seam, and a sample costs as much as a step. An odd number of steps
/// does not keep time with the ripple of an interface.
constexpr int most_solids_at_each_sample = 256;
constexpr int least_steps_for_many_solids = 31;

/// A solid of an OBJ file goes by its object and then its group.
std::string solid_label(const std::vector<std::string>& names) {
  const std::string object = names.empty() ? "" : names.front();
  const std::string group = names.size() < 2 || names[1] == object ? "" : names[1];
  return object.empty() || group.empty() ? object + group : object + "/" + group;
}

/// What a part's force has beyond those on its solids.
Vec3 rest_of(const Row& row, const std::string& part, const std::vector<Vec3>& forces) {
  Vec3 rest{};
  for (int axis = 0; axis < 3; ++axis) rest[axis] = value_in(row, part + ".force_" + "xyz"[axis]).value_or(0);
  double gross = 0;
  for (const Vec3& force : forces) {
    rest = rest - force;
    gross += length(force);
  }
  return length(rest) > 1e-9 * gross ? rest : Vec3{};
}

}  // namespace

SolidForces::SolidForces(Simulation& simulation)
    : simulation_(simulation), numbers_(simulation.setup().parts.size()) {
  for (int part = 0; part < std::ssize(numbers_); ++part) {
    const Mesh& mesh = simulation.setup().parts[part].mesh;
    if (mesh.solid_names.size() < 2) continue;
    std::vector<bool> has_faces(mesh.solid_names.size());
    for (const int solid : mesh.solids) {
      if (solid != Mesh::no_solid) has_faces[solid] = true;
    }
    SplitPart split{part, count_};
    std::map<std::string, int> by_label;
    std::vector<int> numbers(has_faces.size(), SolidLinks::none);
    for (std::size_t solid = 0; solid < numbers.size(); ++solid) {
      const std::string label = solid_label(mesh.solid_names[solid]);
      if (!has_faces[solid] || label.empty()) continue;
      const auto [entry, is_new] = by_label.emplace(label, count_ + static_cast<int>(split.names.size()));
      if (is_new) split.names.push_back(label);
      numbers[solid] = entry->second;
    }
    if (split.names.size() < 2) continue;
    count_ += static_cast<int>(split.names.size());
    numbers_[part] = std::move(numbers);
    parts_.push_back(std::move(split));
  }
  if (simulation.schedule().averages_after.value_or(most_steps) < simulation.step()) return;
  std::erase_if(simulation.kept_values(),
                [](const auto& entry) { return entry.first.starts_with(solid_means_prefix); });
}

std::string SolidForces::key_of(const SplitPart& split) const {
  return std::string(solid_means_prefix) + simulation_.setup().parts[split.part].name;
}

std::vector<Vec3> SolidForces::measure() {
  if (gauges_.empty()) {
    for (const Level& level : simulation_.levels())
      gauges_.push_back({nullptr, {simulation_, level, numbers_, count_}});
    for (const TurningGrid& grid : simulation_.turning_grids())
      gauges_.push_back({&grid, {grid.simulation(), grid.level(), numbers_, count_}});
  }
  std::vector<Vec3> sums(count_);
  for (const auto& [grid, links] : gauges_) {
    const Attitude attitude = grid != nullptr ? grid->attitude() : Attitude{};
    for (auto sum = sums.begin(); const Vec3& force : links.forces()) {
      *sum = *sum + (grid != nullptr ? attitude.vector_now(force) : force);
      ++sum;
    }
  }
  for (Vec3& sum : sums) sum = simulation_.setup().domain.frame.vector_to_map(sum);
  return sums;
}

void SolidForces::add_sample(double weight) {
  if (parts_.empty()) return;
  const auto step = static_cast<double>(simulation_.step());
  const std::optional<double> last = find_number(simulation_.kept_values(), key_of(parts_.front()), "step");
  if (count_ > most_solids_at_each_sample && last && step < *last + least_steps_for_many_solids) return;
  const std::vector<Vec3> forces = measure();
  for (const SplitPart& split : parts_) {
    StateEntry& kept = simulation_.kept_values()[key_of(split)];
    std::vector<double>& sums = kept["sums"];
    if (sums.size() != 3 * split.names.size()) {
      sums.assign(3 * split.names.size(), 0);
      kept["weight"] = {0};
    }
    kept["weight"].front() += weight;
    kept["step"] = {step};
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] += weight * forces[split.first_number + i / 3][i % 3];
  }
}

std::vector<ForcesBySolid> SolidForces::results(const RunRecord& record) {
  if (parts_.empty()) return {};
  const std::vector<Vec3> forces = measure();
  std::vector<ForcesBySolid> all;
  for (const SplitPart& split : parts_) {
    const auto first = forces.begin() + split.first_number;
    ForcesBySolid own{
        simulation_.setup().parts[split.part].name, split.names, {first, first + std::ssize(split.names)}};
    const auto kept = simulation_.kept_values().find(key_of(split));
    if (kept != simulation_.kept_values().end() && kept->second.at("sums").size() == 3 * own.names.size()) {
      const std::vector<double>& sums = kept->second.at("sums");
      for (std::size_t i = 0; i < sums.size(); i += 3)
        own.mean.push_back(1 / number_in(kept->second, "weight") * Vec3{sums[i], sums[i + 1], sums[i + 2]});
    }
    const Vec3 final_rest = rest_of(record.final, own.part, own.final);
    const Vec3 mean_rest = own.mean.empty() ? Vec3{} : rest_of(record.mean, own.part, own.mean);
    if (length(final_rest) + length(mean_rest) > 0) {
      own.names.emplace_back();
      own.final.push_back(final_rest);
      if (!own.mean.empty()) own.mean.push_back(mean_rest);
    }
    all.push_back(std::move(own));
  }
  return all;
}

}  // namespace lbm

#include "io/study/study_plan.hpp"

#include <numbers>
#include <regex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case/amendment.hpp"
#include "io/case/coarser_case.hpp"
#include "io/case/settings.hpp"
#include "io/case/suggestion.hpp"
#include "io/text/checksum.hpp"
#include "io/text/scanner.hpp"

namespace lbm {
namespace {

[[noreturn]] void refuse_key(const Node& document, const std::string& key, const std::string& message) {
  throw InputError(fmt::format("{}: {}: {}", source_of(document, key), key, message));
}

/// Each grid's cells are about twice as large as the last one's, by the factor that moves the domain's faces
/// least. A smaller step would be lost in the scatter that comes from where a body lies among the cells.
double coarsening_of(const Node& document, const Domain& domain, int grid) {
  double coarsening = 1;
  for (int step = 0; step < grid; ++step) {
    // A face that moves by a thousandth is as bad as a ratio that is a fifth off.
    std::pair best{Bounds::far, 0.0};
    for (const int cells : domain.cells) {
      for (int count = static_cast<int>(cells / (1.5 * coarsening));
           count > 0 && count * 3.001 * coarsening >= cells; --count) {
        const double factor = static_cast<double>(cells) / count;
        best = std::min(
            best, {200 * misfit_of(domain, factor) + std::abs(std::log(factor / coarsening / 2)), factor});
      }
    }
    if (best.first == Bounds::far) {
      refuse_key(
          document, "study.grids",
          fmt::format(
              "the domain's {} cells do not make so many coarser grids: each side needs two cells, and a "
              "periodic one whole cells. Take fewer grids, or more cells.",
              fmt::join(domain.cells, " x ")));
    }
    coarsening = best.second;
  }
  return coarsening;
}

/// Where the station's land differs from the site's, both have the same wind at a blending height (Wieringa
/// 1986).
double station_speed_of(const Node& document, const Setup& setup, const WindComfort& comfort) {
  const BoundaryCondition* const inlet = setup.boundary_at(face_of(0, -1));
  constexpr double blending_height = 60;
  const std::optional<double>& roughness = comfort.roughness_length;
  Vec3 point = setup.domain.lattice().face(face_of(0, -1)).centre();
  point[2] = setup.domain.min[2] + (roughness ? blending_height : comfort.height);
  const double speed = inlet != nullptr && inlet->type == BoundaryType::inlet
                           ? inlet->velocity[0].at({&point, 1}, setup.time.average_from.value_or(0)).front()
                           : 0;
  if (!(speed > 0)) {
    refuse_key(
        document, "study.wind_comfort",
        "this needs the wind's speed at the rose's height. Make all of x_min an inlet with a `profile`.");
  }
  return roughness
             ? speed * std::log1p(comfort.height / *roughness) / std::log1p(blending_height / *roughness)
             : speed;
}

void read_wind(const Node& document, const Case& definition, const WindComfort& comfort, StudyRun& run) {
  Options planes;
  for (const Plane& plane : definition.outputs.planes) {
    if (plane.axis == 2) planes.emplace_back(plane.name);
  }
  if (!is_among(comfort.plane, planes)) {
    refuse_key(document, "study.wind_comfort.plane",
               fmt::format("there is no such level plane under `output.planes`. Add `{}: {{above: z_min, "
                           "height: 1.5}}` there.",
                           comfort.plane));
  }
  if (!definition.setup.time.average_from)
    refuse_key(document, "study.wind_comfort", "this is judged from means. Add `time.average_from`.");
  const Frame& frame = definition.setup.domain.frame;
  run.bearing = std::atan2(-frame.cosine, -frame.sine) * 180 / std::numbers::pi;
  run.station_speed = station_speed_of(document, definition.setup, comfort);
}

}  // namespace

StudyPlan::StudyPlan(std::filesystem::path case_path, std::vector<std::string> overrides)
    : case_path_(std::move(case_path)),
      overrides_(std::move(overrides)),
      file_(read_study_file(case_path_, overrides_)) {
  if (study().wind_comfort) read_rose();
  check_variations();
  double count = study().grids;
  for (const Variation& variation : study().variations) count *= static_cast<double>(variation.values.size());
  if (count > most_study_runs)
    refuse_key(document(), "study",
               fmt::format("this makes {:.0f} runs, and a study takes up to {}. Vary less.", count,
                           most_study_runs));
  if (study().variations.empty() && study().grids == 1)
    refuse_key(document(), "study",
               "there is nothing to study. Give it `vary`, `grids` or `wind_comfort`; or use `lbm run`.");
}

/// Refuses those that would vary nothing.
void StudyPlan::check_variations() {
  const std::vector<Variation>& variations = study().variations;
  for (auto each = variations.begin(); each != variations.end(); ++each) {
    const std::string& key = each->key;
    const auto refuse = [&](const std::string& message) {
      refuse_key(document(), "study.vary", fmt::format("`{}` {}", key, message));
    };
    if (key.starts_with("parameters.") && node_at(file_.document, key) == nullptr)
      refuse("is no parameter of the case. Check its spelling, or give it a value under `parameters`.");
    if (std::any_of(each + 1, variations.end(),
                    [&](const Variation& later) { return key.starts_with(later.key + "."); }))
      refuse("is replaced by a key that is varied after it. Put that one first.");
    if (std::ranges::any_of(overrides_,
                            [&](const std::string& assignment) { return assignment.starts_with(key + "="); }))
      refuse("is varied, so --set would do nothing. Set `study.vary` instead.");
  }
}

void StudyPlan::read_rose() {
  const std::filesystem::path& file = study().wind_comfort.value().rose;
  try {
    rose_.emplace(file);
  } catch (const InputError& error) {
    refuse_key(document(), "study.wind_comfort.rose",
               fmt::format("cannot read {}: {}", file.string(), error.what()));
  }
  if (wind_variation() >= 0) return;
  Variation& winds = file_.study.variations.emplace_back(Variation{wind_direction_key});
  for (const double bearing : rose().directions()) winds.values.push_back(fmt::format("{} deg", bearing));
  winds.yaml = winds.values;
}

int StudyPlan::wind_variation() const {
  const auto found = std::ranges::find(study().variations, wind_direction_key, &Variation::key);
  return found == study().variations.end() ? -1 : static_cast<int>(found - study().variations.begin());
}

int StudyPlan::run_count() const {
  int count = study().grids;
  for (const Variation& variation : study().variations) count *= static_cast<int>(variation.values.size());
  return count;
}

std::string StudyPlan::short_key(int variation) const {
  const std::string& key = study().variations[variation].key;
  for (std::size_t dot = key.rfind('.'); dot != std::string::npos && dot > 0; dot = key.rfind('.', dot - 1)) {
    const auto shares_end = [&](const Variation& other) { return other.key.ends_with(key.substr(dot)); };
    if (std::isdigit(static_cast<unsigned char>(key[dot + 1])) == 0 &&
        std::ranges::count_if(study().variations, shares_end) == 1)
      return key.substr(dot + 1);
  }
  return key;
}

std::string StudyPlan::label_of(const StudyRun& run, int left_out) const {
  std::vector<std::string> pieces;
  for (int n = 0; n < std::ssize(run.choices); ++n) {
    if (n != left_out) pieces.push_back(short_key(n) + " = " + study().variations[n].values[run.choices[n]]);
  }
  return fmt::format("{}", fmt::join(pieces, ", "));
}

/// It follows from the run's values alone, so that a study can grow and still resume. Where those do not fit
/// into a name as they are, their checksum tells it from others.
std::string StudyPlan::folder_name(const StudyRun& run) const {
  std::string label = label_of(run);
  if (run.grid > 0 || label.empty())
    label += fmt::format("{}grid = {}", label.empty() ? "" : ", ", run.grid + 1);
  constexpr std::size_t longest_label = 2000;
  std::string name = label.substr(0, longest_label);
  // No folder of the machine shows, and no name ends as those do to which earlier results move.
  static const std::vector<std::pair<std::regex, const char*>> changes{
      {std::regex(R"(([ \[{])(/|\.\./|~)[^,\]}]*/)"), "$1/"},
      {std::regex(", "), "+"},
      {std::regex(R"((\d)\.(?=\d))"), "$1p"},
      {std::regex(R"( = | |\.)"), "_"}};
  for (const auto& [pattern, replacement] : changes) name = std::regex_replace(name, pattern, replacement);
  constexpr std::size_t longest = 80;
  if (name.size() <= longest && std::regex_match(name, std::regex("[a-z][a-z0-9_.+-]*"))) return name;
  name = std::regex_replace(name.substr(0, longest), std::regex("^[^a-zA-Z]|[^a-zA-Z0-9_.+-]+"), "_");
  return fmt::format("{}+{:06x}", name, checksum_of_text(label) & 0xffffffU);
}

/// A run takes its values by `--set`, so the files among them are named anew, from the case's folder.
Case StudyPlan::read_varied_case(StudyRun& run) const {
  const std::vector<Variation>& variations = study().variations;
  Case definition = read_amended_case(case_path_, run.overrides, [&](Node& document) {
    for (const Variation& variation : variations) {
      if (Node* const node = node_at(document, variation.key))
        set_from_command_line(*node, variation.is_from_command_line);
    }
  });
  const std::vector<std::string> given = run.overrides;
  auto assignment = run.overrides.end() - std::ssize(variations);
  for (const Variation& variation : variations) {
    if (const Node* const node = node_at(definition.document, variation.key))
      *assignment = variation.key + "=" + to_line(*node);
    ++assignment;
  }
  return run.overrides == given ? std::move(definition) : read_case(case_path_, run.overrides);
}

void StudyPlan::complete(StudyRun& run, Case definition) const {
  if (run.grid > 0) {
    if (node_at(definition.document, "domain.coarsening") != nullptr)
      refuse_key(document(), "domain.coarsening", "`study.grids` sets this. Remove it.");
    if (!definition.setup.time.end && !definition.setup.time.step)
      refuse_key(document(), "time.steps",
                 "each grid has a step of its own, so they would end at different times. Give `time.end`.");
    run.overrides.push_back(
        fmt::format("domain.coarsening={}", coarsening_of(document(), definition.setup.domain, run.grid)));
    definition = read_case(case_path_, run.overrides);
  }
  run.case_text = saved_text(definition.document, flow_settings(definition.document));
  run.wants_cpu = definition.device == DeviceChoice::cpu;
  run.depth = definition.outputs.depth;
  if (const auto& comfort = study().wind_comfort) read_wind(document(), definition, *comfort, run);
}

StudyRun StudyPlan::run(int number) const {
  const std::vector<Variation>& variations = study().variations;
  StudyRun run{.choices = std::vector<int>(variations.size()),
               .grid = number % study().grids,
               .overrides = overrides_};
  number /= study().grids;
  for (auto n = std::ssize(variations) - 1; n >= 0; --n) {
    run.choices[n] = number % static_cast<int>(variations[n].values.size());
    number /= static_cast<int>(variations[n].values.size());
  }
  run.overrides.emplace_back("study=null");
  for (std::size_t n = 0; n < variations.size(); ++n)
    run.overrides.push_back(variations[n].key + "=" + variations[n].yaml[run.choices[n]]);
  run.name = folder_name(run);
  std::optional<Case> definition;
  try {
    definition = read_varied_case(run);
  } catch (const InputError& error) {
    run.mistake = error.what();
  }
  if (definition) complete(run, std::move(*definition));
  return run;
}

std::vector<StudyRun> StudyPlan::runs() const {
  std::vector<StudyRun> all;
  for (int number = 0; number < run_count(); ++number) all.push_back(run(number));
  return all;
}

}  // namespace lbm

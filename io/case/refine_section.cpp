#include <algorithm>

#include <fmt/format.h>

#include "io/case/sections.hpp"
#include "io/case/suggestion.hpp"
#include "solver/base/diagnostics.hpp"

namespace lbm {

namespace {

constexpr std::string_view automatic_key = "auto";

int read_level(const Entry& entry, const Domain& domain) {
  constexpr double leeway = 1.01;
  const double level = std::max(0.0, std::ceil(std::log2(domain.cell_size / (leeway * entry.number()))));
  if (level > finest_possible_level ||
      std::ldexp(std::ranges::max(domain.cells), static_cast<int>(level)) >
          std::max(most_refined_cells_per_side, std::ranges::max(domain.cells))) {
    entry.fail(
        fmt::format("that is {:.0f} halvings from `domain.cell_size`. There can be up to {}, and a million "
                    "of the finest cells along a "
                    "side of the domain. Check the unit: a bare number is in metres.",
                    level, finest_possible_level));
  }
  return static_cast<int>(level);
}

AutomaticRefinement read_automatic(const Entry& entry, const Domain& domain) {
  AutomaticRefinement automatic;
  if (const auto size = entry.find("cell_size")) automatic.finest_level = read_level(*size, domain);
  if (const auto cells = entry.find("cells")) automatic.most_cells = cells->number();
  if (!automatic.finest_level && !automatic.most_cells)
    entry.fail("this needs a `cell_size`, a count of `cells`, or both. Add one.");
  return automatic;
}

/// What `near` may name. A wall may share its part's name, and then the part is meant.
class Targets {
 public:
  explicit Targets(const Setup& setup) : setup_(setup), names_(face_names.begin(), face_names.end()) {
    for (const Part& part : setup.parts) names_.emplace_back(part.name);
    for (const BoundaryCondition& boundary : setup.boundaries) names_.emplace_back(boundary.name);
    for (const Zone& zone : setup.zones) names_.emplace_back(zone.name);
    for (int number = 0; number < std::ssize(names_); ++number) numbers_.emplace(names_[number], number);
  }

  Refinement read(const Entry& entry, Refinement refinement) const {
    const std::string text = entry.text();
    const std::string name = text.substr(0, text.find('/'));
    const auto found = numbers_.find(name);
    const int number = found == numbers_.end() ? -1 : found->second;
    const bool is_part = number >= face_count && number < setup_.surface_count();
    if (number < 0 || (name != text && !is_part))
      entry.fail(fmt::format("`{}` is no part, boundary, zone or face. {}", text, suggest(name, names_)));

    const int boundary = number - setup_.surface_count();
    if (number < face_count) {
      refinement.faces = {number};
    } else if (is_part) {
      refinement.parts = {{number - face_count, name == text ? "" : text.substr(name.size() + 1)}};
      check_solid(entry, refinement.parts.front());
    } else if (boundary < std::ssize(setup_.boundaries)) {
      refinement.faces = setup_.boundaries[boundary].faces;
      refinement.parts = setup_.boundaries[boundary].parts;
      refinement.within = setup_.boundaries[boundary].within;
    } else {
      refinement.shape = setup_.zones[boundary - std::ssize(setup_.boundaries)].shape;
    }
    return refinement;
  }

 private:
  void check_solid(const Entry& entry, const PartPlace& place) const {
    try {
      if (!place.solid.empty()) solids_named(setup_.parts[place.part].mesh, place.solid, "");
    } catch (const SetupError& error) {
      entry.fail(error.what());
    }
  }

  const Setup& setup_;
  Options names_;
  std::map<std::string_view, int> numbers_;
};

}  // namespace

void read_level_of_detail(const Entry& section, Domain& domain) {
  // A count of cells seldom pays for more.
  constexpr int usual_depth = 4;
  for (const Entry& entry : section.members()) {
    const std::optional<Entry> size = entry.find("cell_size");
    domain.level_of_detail = std::max(domain.level_of_detail, size ? read_level(*size, domain) : usual_depth);
  }
}

void read_refine(const Entry& section, Case& result) {
  Setup& setup = result.setup;
  const Targets targets(setup);
  section.for_each_member([&](const Entry& entry) {
    if (entry.key() == automatic_key) {
      setup.automatic_refinement = read_automatic(entry, setup.domain);
      return;
    }
    check_spelling(entry);
    Refinement refinement{entry.key(), read_level(entry.at("cell_size"), setup.domain)};
    if (refinement.level == 0) {
      result.diagnostics.warnings.push_back(
          fmt::format("Refinement {} does nothing, as the domain's own cells are as small.", entry.key()));
    }
    const Entry place = entry.alternative();
    const bool is_band = place.key() == "near";
    const std::optional<Entry> distance = entry.find("distance");
    refinement.distance = distance  ? distance->number()
                          : is_band ? usual_band_cells * std::ldexp(setup.domain.cell_size, -refinement.level)
                                    : 0;
    if (!is_band) {
      refinement.shape = read_shape(entry, setup.domain).mesh;
      return setup.refinements.push_back(std::move(refinement));
    }
    entry.allow_only({"near", "cell_size", "distance"});
    if (place.items().empty()) place.fail("this names nothing. Name a part, a boundary, a zone or a face.");
    for (const Entry& item : place.items()) setup.refinements.push_back(targets.read(item, refinement));
  });
}

}  // namespace lbm

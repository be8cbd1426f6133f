#include "io/case/case.hpp"

#include <map>

#include <fmt/core.h>

#include "io/case/sections.hpp"
#include "io/case/turning.hpp"

namespace lbm {
namespace {

/// Names head the result columns and name files.
void check_names(const Entry& root) {
  Options reserved{"velocity",      "pressure", "solid",        "temperature",  "vorticity", "q_criterion",
                   "distributions", "speed",    "rms_velocity", "draught_rate", "pmv",       "ppd"};
  reserved.insert(reserved.end(), face_names.begin(), face_names.end());
  std::map<std::string, std::string_view> sections;
  for (const std::string_view section : {"geometry", "boundaries", "zones", "scalars", "probes"}) {
    for (const Entry& entry : root.get(section, "{}").members()) {
      const std::string& name = entry.key();
      check_spelling(entry);
      if (std::count(reserved.begin(), reserved.end(), name) > 0) {
        entry.fail("that is the name of a face or a field. Pick another.");
      }
      const auto [earlier, is_new] = sections.emplace(name, section);
      // A wall may be named for its part, which the boundaries' reader checks.
      if (!is_new && section != "boundaries")
        entry.fail(fmt::format("that name is taken, under `{}`. Pick another.", earlier->second));
    }
  }
}

std::string read_name(const Entry& entry) {
  std::string name = entry.text();
  if (name.empty() || name == "." || name == ".." || name.find('/') != std::string::npos) {
    entry.fail(
        "this names the results folder, so it must be a plain name with no `/`. For a path, use --output.");
  }
  return name;
}

Fluid read_fluid(const Entry& section) {
  section.allow({"density", "kinematic_viscosity", "specific_heat", "prandtl", "expansion"});
  // These describe the fluid, though a flow without heat does not depend on them.
  if (const auto entry = section.find("specific_heat")) entry->positive(Dimension::specific_heat);
  if (const auto entry = section.find("prandtl")) entry->positive(Dimension::none);
  if (const auto entry = section.find("expansion")) entry->number(Dimension::expansion);
  const Fluid air;
  return {section.get("density", fmt::format("{}", air.density)).positive(Dimension::density),
          section.get("kinematic_viscosity", fmt::format("{}", air.kinematic_viscosity))
              .positive(Dimension::viscosity)};
}

void read_initial(const Entry& section, const std::filesystem::path& folder, Case& result) {
  section.allow({"velocity", "pressure", "temperature", "scalars", "from"});
  result.setup.initial.scalars = read_carried(section, result.setup, Entry::Time::start);
  const std::optional<Entry> from = section.find("from");
  if (from) {
    result.earlier_run = {from->file(folder), !section.find("velocity"), !section.find("pressure")};
    // Once a run has started, the two may move.
    from->means((result.earlier_run->path / "").parent_path().filename());
  }
  if (!from || section.find("velocity")) {
    result.setup.initial.velocity =
        section.get("velocity", "[0, 0, 0]").vector_profile(Dimension::speed, Entry::Time::start);
  }
  if (!from || section.find("pressure")) {
    result.setup.initial.pressure =
        section.get("pressure", "0").profile(Dimension::pressure, Entry::Time::start);
  }
}

void read_time(const Entry& section, Case& result) {
  section.allow({"end", "steps", "step", "ramp", "average_from", "stop_when"});
  Timing& timing = result.setup.time;
  const Entry duration = section.one_of({"end", "steps"});
  if (duration.key() == "end") {
    timing.end = duration.not_negative(Dimension::time);
  } else {
    timing.steps = duration.integer(0, most_steps);
  }
  if (const Entry step = section.get("step", "auto"); !step.is("auto"))
    timing.step = step.positive(Dimension::time);
  if (const Entry ramp = section.get("ramp", "auto"); !ramp.is("auto"))
    timing.ramp = ramp.not_negative(Dimension::time);
  if (const auto from = section.find("average_from"))
    timing.average_from = from->not_negative(Dimension::time);
  if (const auto rule = section.find("stop_when")) {
    rule->allow({"steady", "tolerance"});
    if (!timing.average_from) rule->fail("this watches a mean, so it needs `time.average_from`. Add that.");
    result.outputs.stop_when = {rule->at("steady").text(),
                                rule->get("tolerance", "0.01").positive(Dimension::none)};
  }
}

void read_solver(const Entry& section, Case& result) {
  section.allow({"device", "layout", "precision"});
  result.device = static_cast<DeviceChoice>(section.get("device", "auto").choice({"auto", "gpu", "cpu"}));
  result.setup.layout =
      static_cast<Layout>(section.get("layout", "auto").choice({"auto", "distributions", "compact"}));
  result.setup.precision =
      static_cast<Precision>(section.get("precision", "single").choice({"single", "double"}));
}

}  // namespace

void check_spelling(const Entry& entry) {
  const auto is_allowed = [](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 || c == '_' || c == '-';
  };
  constexpr std::size_t longest = 200;
  const std::string& name = entry.key();
  if (name.empty() || name.size() > longest || !std::all_of(name.begin(), name.end(), is_allowed)) {
    entry.fail(fmt::format("a name takes up to {} letters, digits, `_` and `-`. Rename it.", longest));
  }
}

Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  Case result{.document = load_document(file)};
  const Entry root(result.document);
  root.members();
  for (const std::string& assignment : overrides) apply_override(result.document, assignment);

  const Entry version = root.get("version", std::to_string(case_format_version));
  if (version.integer(1, std::numeric_limits<int>::max()) > case_format_version) {
    version.fail(fmt::format("this lbm reads cases up to version {}. Use a newer lbm.", case_format_version));
  }
  root.allow({"version", "name", "fluid", "domain", "geometry", "boundaries", "initial", "time", "probes",
              "output", "solver", "heat", "scalars", "comfort", "zones", "turbulence"});
  if (!root.find("name")) {
    result.document.children.push_front(
        {Node::Kind::scalar, "name", file.stem().string(), {}, result.document.source});
  }
  result.name = read_name(root.at("name"));
  result.setup.fluid = read_fluid(root.get("fluid", "{}"));
  read_domain(root.at("domain"), result);
  check_names(root);
  if (const auto heat = root.find("heat")) read_heat(*heat, root.at("fluid"), result.setup);
  read_scalars(root.at("scalars"), result.setup);
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  Options parts;
  for (const Entry& part : root.at("geometry").members()) parts.emplace_back(part.key());
  read_boundaries(root.at("boundaries"), parts, folder, result);
  read_initial(root.get("initial", "{}"), folder, result);
  read_time(root.at("time"), result);
  if (const auto comfort = root.find("comfort"))
    result.outputs.comfort = read_comfort(*comfort, result.setup);
  if (result.outputs.comfort && !result.setup.time.average_from)
    result.remarks.warnings.emplace_back(
        "Comfort is judged from means, and this run has none. Add `time.average_from`.");
  read_zones(root.at("zones"), folder, result);
  read_probes(root.at("probes"), folder, result);
  read_output(root.get("output", "{}"), parts, result);
  const Entry turbulence = root.get("turbulence", "{}");
  turbulence.allow({"wall_model"});
  result.setup.models_walls = turbulence.get("wall_model", "auto").choice({"auto", "none"}) == 0;
  read_solver(root.get("solver", "{}"), result);
  // Last, as a large file takes a while.
  read_geometry(root.at("geometry"), folder, result);
  turn_to_grid(result);
  return result;
}

}  // namespace lbm

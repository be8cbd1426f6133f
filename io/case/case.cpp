#include "io/case/case.hpp"

#include <map>

#include <fmt/format.h>

#include "io/case/amendment.hpp"
#include "io/case/coarser_case.hpp"
#include "io/case/sections.hpp"
#include "io/case/turning.hpp"
#include "io/text/encoding.hpp"

namespace lbm {
namespace {

/// Names head the result columns and name files.
void check_names(const Entry& root) {
  Options reserved{"velocity",      "pressure", "solid",        "temperature",  "vorticity", "q_criterion",
                   "distributions", "speed",    "rms_velocity", "draught_rate", "pmv",       "ppd"};
  reserved.insert(reserved.end(), face_names.begin(), face_names.end());
  std::map<std::string, std::string_view> sections;
  for (const std::string_view section :
       {"geometry", "boundaries", "zones", "scalars", "probes", "columns", "controls"}) {
    root.at(section).for_each_member([&](const Entry& entry) {
      const std::string& name = entry.key();
      check_spelling(entry);
      if (is_among(name, reserved)) {
        entry.fail("that is the name of a face or a field. Pick another.");
      }
      const auto [earlier, is_new] = sections.emplace(name, section);
      // A wall may be named for its part, which the boundaries' reader checks.
      if (!is_new && section != "boundaries")
        entry.fail(fmt::format("that name is taken, under `{}`. Pick another.", earlier->second));
    });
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
  Fluid fluid{section.at("density").number(), section.at("kinematic_viscosity").number()};
  if (const auto sound = section.find("sound_speed")) fluid.sound_speed = sound->number();
  return fluid;
}

/// Stands in for a domain that cannot be read. Nothing lies outside it.
Domain boundless_domain() {
  return {.min = {-1e9, -1e9, -1e9}, .cell_size = 1e6, .cells = {2000, 2000, 2000}};
}

void read_initial(const Entry& section, Case& result) {
  result.setup.initial.scalars = read_carried(section, result.setup);
  const std::optional<Entry> from = section.find("from");
  if (from) {
    result.earlier_run = {from->file(), !section.find("velocity"), !section.find("pressure")};
    // Once a run has started, the two may move.
    from->means((result.earlier_run->path / "").parent_path().filename());
  }
  if (!from || section.find("velocity")) {
    result.setup.initial.velocity = section.at("velocity").vector_profile();
  }
  if (const auto pressure = section.find("pressure")) result.setup.initial.pressure = pressure->profile();
}

void read_time(const Entry& section, Case& result) {
  Timing& timing = result.setup.time;
  const Entry duration = section.alternative();
  if (duration.key() == "end") {
    timing.end = duration.number();
  } else {
    timing.steps = duration.integer();
  }
  if (const Entry step = section.at("step"); !step.is("auto")) timing.step = step.number();
  if (timing.step && result.setup.fluid.sound_speed)
    section.at("step").fail("`fluid.sound_speed` sets the step too. Remove one of the two.");
  if (const Entry ramp = section.at("ramp"); !ramp.is("auto")) timing.ramp = ramp.number();
  if (const auto from = section.find("average_from")) timing.average_from = from->number();
  if (const auto rule = section.find("stop_when")) {
    result.outputs.thresholds = read_thresholds(*rule);
    if (!result.outputs.thresholds.empty() && !rule->find("steady")) return;
    if (!rule->find("steady")) rule->fail("there is nothing to watch. Give `steady`, `below` or `above`.");
    if (!timing.average_from) rule->fail("this watches a mean, so it needs `time.average_from`. Add that.");
    result.outputs.stop_when = {rule->at("steady").text(), rule->at("tolerance").number()};
  }
}

void read_solver(const Entry& section, Case& result) {
  result.device = static_cast<DeviceChoice>(section.at("device").choice());
  result.setup.layout = static_cast<Layout>(section.at("layout").choice());
  result.setup.precision = static_cast<Precision>(section.at("precision").choice());
}

/// The mistakes of a newer case would only be keys that this program does not know.
void check_version(const Entry& root) {
  const Entry version = root.at("version");
  if (version.integer() <= case_format_version) return;
  version.fail(fmt::format("this lbm reads cases up to version {}. Use a newer lbm.", case_format_version));
}

/// Goes on after a mistake, as far as the rest makes sense without what was wrong.
void read_sections(const Entry& root, Case& result) {
  Setup& setup = result.setup;
  const auto read = [&](std::string_view key, const std::function<void(const Entry&)>& reader) {
    return root.attempt([&] { reader(root.at(key)); });
  };
  read("name", [&](const Entry& name) { result.name = read_name(name); });
  read("fluid", [&](const Entry& section) { setup.fluid = read_fluid(section); });
  const bool has_domain = read("domain", [&](const Entry& section) { read_domain(section, result); });
  if (!has_domain) setup.domain = boundless_domain();
  const bool has_levels = has_domain && root.find("refine") && read("refine", [&](const Entry& section) {
                            read_level_of_detail(section, setup.domain);
                          });
  check_names(root);
  read_controls(root.at("controls"), result);
  if (root.find("heat"))
    read("heat", [&](const Entry& section) { read_heat(section, root.at("fluid"), setup); });
  read_scalars(root.at("scalars"), setup);
  read("geometry", [&](const Entry& section) { read_geometry(section, result); });
  Options parts;
  root.at("geometry").for_each_member([&](const Entry& part) { parts.emplace_back(part.key()); });
  read("boundaries", [&](const Entry& section) { read_boundaries(section, parts, result); });
  read("initial", [&](const Entry& section) { read_initial(section, result); });
  read("time", [&](const Entry& section) { read_time(section, result); });
  if (root.find("comfort"))
    read("comfort", [&](const Entry& section) { result.outputs.comfort = read_comfort(section, setup); });
  if (result.outputs.comfort && !setup.time.average_from)
    result.diagnostics.warnings.emplace_back(
        "Comfort is judged from means, and this run has none. Add `time.average_from`.");
  read_zones(root.at("zones"), result);
  if (has_levels) read_refine(root.at("refine"), result);
  read_probes(root.at("probes"), result);
  Options columns{"time", "step", "kinetic_energy", "max_speed", "mass"};
  root.at("columns").for_each_member([&](const Entry& entry) { columns.emplace_back(entry.key()); });
  root.at("columns").for_each_member(
      [&](const Entry& entry) { result.outputs.columns[entry.key()] = entry.formula(columns); });
  read("output", [&](const Entry& section) { read_output(section, parts, result); });
  read("turbulence",
       [&](const Entry& section) { setup.models_walls = section.at("wall_model").choice() == 0; });
  read("solver", [&](const Entry& section) { read_solver(section, result); });
  // Only so that the saved case names its files wherever it lies.
  if (root.find("study")) read("study", read_study);
}

void read_parameters(const Entry& root, CaseContext& context) {
  const std::optional<Entry> section = root.find("parameters");
  if (!section) return;
  section->for_each_member([&](const Entry& entry) {
    const std::string text = plain_signs(entry.text());
    if (context.controls && std::ranges::count(context.controls->names(), entry.key()) > 0)
      entry.fail("that name is taken, under `controls`. Pick another.");
    try {
      context.parameters.add(entry.key(), text);
    } catch (const InputError& error) {
      entry.fail(error.what());
    }
  });
}

void apply_coarsening(const Entry& root, Case& result) {
  const std::optional<Entry> entry = root.at("domain").find("coarsening");
  if (!entry) return;
  if (misfit_of(result.setup.domain, entry->number()) == Bounds::far)
    entry->fail(
        "each side needs two cells, and a periodic one whole cells. Take a factor that leaves them that.");
  coarsen_case(entry->number(), result);
}

/// Gives a document its overrides and its name.
void complete_document(const Entry& root, Node& document, const std::filesystem::path& file,
                       const std::vector<std::string>& overrides) {
  // Only a map can take overrides.
  root.find("version");
  for (const std::string& assignment : overrides) root.attempt([&] { apply_override(document, assignment); });
  check_version(root);
  if (!root.find("name"))
    document.children.push_front({Node::Kind::scalar, "name", file.stem().string(), {}, document.source});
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
  return read_amended_case(file, overrides, [](Node& /*document*/) {});
}

Case read_amended_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                       const Amendment& amend) {
  CaseContext context{std::filesystem::absolute(file).parent_path()};
  Case result{.document = load_document(file, context.mistakes)};
  const Entry root(result.document, case_grammar(), context);
  complete_document(root, result.document, file, overrides);
  amend(result.document);
  context.controls = result.setup.control_outputs = declare_controls(result.document);
  read_parameters(root, context);
  root.inspect();
  read_sections(root, result);
  context.mistakes.raise();
  turn_to_grid(result);
  apply_coarsening(root, result);
  return result;
}

StudyFile read_study_file(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  CaseContext context{std::filesystem::absolute(file).parent_path()};
  StudyFile result{.document = load_document(file, context.mistakes)};
  const Entry root(result.document, case_grammar(), context);
  complete_document(root, result.document, file, overrides);
  read_parameters(root, context);
  root.attempt([&] { result.name = read_name(root.at("name")); });
  root.attempt([&] {
    const Entry section = root.at("study", "{}");
    section.inspect();
    result.study = read_study(section);
  });
  context.mistakes.raise();
  return result;
}

}  // namespace lbm

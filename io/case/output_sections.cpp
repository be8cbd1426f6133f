#include "io/case/sections.hpp"

namespace lbm {
namespace {

std::vector<Vec3> read_line(const Entry& entry, const Domain& domain) {
  entry.allow({"from", "to", "points"});
  const Vec3 from = read_point_in(domain, entry.at("from"));
  const Vec3 to = read_point_in(domain, entry.at("to"));
  const Index count = entry.at("points").integer(2, 1'000'000);
  std::vector<Vec3> points;
  for (Index i = 0; i < count; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(count - 1);
    points.push_back({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
                      std::lerp(from[2], to[2], share)});
  }
  return points;
}

/// Nothing if the output is off. `usual` is the word for the output's default.
std::optional<Interval> read_interval(const Entry& output, const std::string& usual) {
  const Entry every = output.get("every", usual);
  if (every.is("none")) return std::nullopt;
  if (every.is(usual)) return Interval{};
  if (const std::optional<Index> steps = every.count_of("step", most_steps)) return Interval{.steps = steps};
  return Interval{.time = every.positive(Dimension::time)};
}

std::optional<SnapshotOutput> read_snapshots(const Entry& entry) {
  if (entry.is("none")) return std::nullopt;
  entry.allow({"every", "fields", "format", "stride"});
  const std::optional<Interval> every = read_interval(entry, "end");
  SnapshotRequest request{.velocity = false, .pressure = false};
  const auto format = static_cast<SnapshotFormat>(entry.get("format", "hdf5").choice({"hdf5", "vtk"}));
  for (const Entry& field : entry.get("fields", "[velocity, pressure]").items()) {
    field.choice({"velocity", "pressure", "solid", "distributions"},
                 {"temperature", "vorticity", "q_criterion"});
    request.velocity = request.velocity || field.is("velocity");
    request.pressure = request.pressure || field.is("pressure");
    request.distributions = request.distributions || field.is("distributions");
    if (request.distributions && format == SnapshotFormat::vtk) {
      field.fail("only HDF5 snapshots can hold this. Use `format: hdf5`.");
    }
  }
  request.stride = static_cast<int>(entry.get("stride", "1").integer(1, 1'000'000));
  if (!every) return std::nullopt;
  return SnapshotOutput{*every, format, request};
}

}  // namespace

void read_probes(const Entry& section, Case& result) {
  const Domain& domain = result.setup.domain;
  for (const Entry& entry : section.members()) {
    entry.allow({"point", "line"}, {"points", "box", "sphere", "cylinder", "file"});
    const Entry place = entry.one_of({"point", "line"});
    const bool is_line = place.key() == "line";
    result.outputs.probes.push_back(
        {entry.key(), is_line ? read_line(place, domain) : std::vector{read_point_in(domain, place)},
         is_line});
  }
}

void read_output(const Entry& section, Case& result) {
  section.allow({"history", "snapshots"}, {"planes", "surfaces", "checkpoints"});
  if (const Entry history = section.get("history", "{}"); !history.is("none")) {
    history.allow({"every"});
    result.outputs.history = read_interval(history, "auto");
  }
  result.outputs.snapshots = read_snapshots(section.get("snapshots", "{}"));
}

}  // namespace lbm

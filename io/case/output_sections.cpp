#include <fmt/format.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

/// Nothing if the output is off.
std::optional<Interval> read_interval(const Entry& output) {
  const Entry every = output.at("every");
  if (every.is("none")) return std::nullopt;
  if (every.is("auto") || every.is("end")) return Interval{};
  if (const std::optional<Index> steps = every.steps()) return Interval{.steps = steps};
  return Interval{.time = every.number()};
}

/// The cells whose centres lie in a box; along an axis on which there are none, the nearest layer.
Box read_cells(const Entry& entry, const Domain& domain) {
  const Bounds bounds = domain.frame.bounds_from_map(read_bounds(entry));
  if (!bounds.overlaps(domain.bounds()))
    entry.fail("this lies outside the domain. Move it, or remove the key.");
  const Vec3 low = domain.lattice().to_lattice(bounds.min);
  const Vec3 high = domain.lattice().to_lattice(bounds.max);
  const Cell middle = domain.lattice().nearest_cell(bounds.centre());
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    constexpr double rounding = 1e-6;
    const double most = domain.cells[axis];
    box.begin[axis] =
        std::min(middle[axis], static_cast<int>(std::clamp(std::ceil(low[axis] - rounding), 0.0, most)));
    box.end[axis] = std::max(middle[axis] + 1,
                             static_cast<int>(std::clamp(std::floor(high[axis] + rounding) + 1, 0.0, most)));
  }
  return box;
}

/// Of an output that spans so many of the domain's axes.
std::optional<double> read_spacing(const Entry& output, const Domain& domain, const Vec3& extent, int axes) {
  const std::optional<Entry> entry = output.find("cell_size");
  if (!entry) return std::nullopt;
  Vec3 counts = (1 / entry->number()) * extent;
  for (int axis = 0; axis < 3; ++axis)
    counts[axis] = domain.ratio()[axis] == 1 ? 1 : std::max(1.0, counts[axis]);
  std::ranges::sort(counts);
  const double points = (axes == 3 ? counts[0] : 1) * counts[1] * counts[2];
  const double most = axes == 3 ? 1e11 : 1e8;
  if (points > most || counts[2] > most_cells_per_side)
    entry->fail(
        fmt::format("that gives {:.2g} points, and there can be up to {:.0e}. Check the unit: a bare number "
                    "is in metres.",
                    points, most));
  return entry->number();
}

CheckpointOutput read_checkpoints(const Entry& entry) {
  if (entry.is("none")) return {};
  CheckpointOutput output{.keep = static_cast<int>(entry.at("keep").integer())};
  const Entry every = entry.at("every");
  const Entry clock = entry.at("clock", every.is("auto") ? "wall" : "simulated");
  const bool in_real_time = clock.choice() == 1;
  if (every.is("auto")) {
    if (!in_real_time) clock.fail("this clock needs an `every`, such as `2 min`. Add one.");
    output.every_seconds = 30 * 60;
    output.at_end = true;
  } else if (const std::optional<Interval> interval = read_interval(entry)) {
    if (in_real_time && interval->steps)
      every.fail("with `clock: wall` this must be a time, such as `30 min`.");
    output.at_end = true;
    output.every = in_real_time ? Interval{} : *interval;
    if (in_real_time) output.every_seconds = interval->time;
  }
  return output;
}

std::optional<SnapshotOutput> read_snapshots(const Entry& entry, const Setup& setup) {
  if (entry.is("none")) return std::nullopt;
  const std::optional<Interval> every = read_interval(entry);
  SnapshotRequest request;
  const auto format = static_cast<SnapshotFormat>(entry.at("format").choice());
  // The first are in the order of FieldKind.
  Options names{"velocity", "pressure", "vorticity", "q_criterion", "solid", "distributions"};
  const int first_scalar = static_cast<int>(names.size());
  std::string usual = "[velocity, pressure";
  for (const Scalar& scalar : setup.scalars) usual += fmt::format(", '{}'", names.emplace_back(scalar.name));
  for (const Entry& field : entry.at("fields", usual + "]").items()) {
    if (field.is(temperature_name)) require_heat(field, setup);
    const int kind = field.choice(names);
    if (kind >= first_scalar) {
      if (std::count(request.scalars.begin(), request.scalars.end(), kind - first_scalar) == 0)
        request.scalars.push_back(kind - first_scalar);
      continue;
    }
    const std::pair named{field.text(), static_cast<FieldKind>(kind)};
    if (!field.is("solid") && !field.is("distributions") &&
        std::count(request.fields.begin(), request.fields.end(), named) == 0) {
      request.fields.push_back(named);
    }
    request.distributions = request.distributions || field.is("distributions");
    if (request.distributions && format == SnapshotFormat::vtk) {
      field.fail("only HDF5 snapshots can hold this. Use `format: hdf5`.");
    }
  }
  request.stride = static_cast<int>(entry.at("stride").integer());
  if (const auto box = entry.find("box")) request.box = read_cells(*box, setup.domain);
  request.cell_size = read_spacing(
      entry, setup.domain,
      setup.domain.cell_size * to_vec3(request.box.value_or(Box{{}, setup.domain.cells}).size()), 3);
  if (request.distributions && (request.cell_size || (request.stride > 1 && setup.asks_for_levels())))
    entry.at(request.cell_size ? "cell_size" : "stride")
        .fail("`distributions` cannot be resampled. Remove this key, or that field.");
  // The pieces of a .pvti file must share their borders.
  request.overlaps = format == SnapshotFormat::vtk;
  const bool compress = entry.at("compress").flag();
  if (!every) return std::nullopt;
  return SnapshotOutput{*every, format, request, compress};
}

std::vector<int> read_ground(const Entry& entry, const Options& parts) {
  Options surfaces{face_names[face_of(2, -1)]};
  surfaces.insert(surfaces.end(), parts.begin(), parts.end());
  std::vector<int> ground;
  for (const Entry& item : entry.items()) {
    if (const int part = item.choice(surfaces) - 1; part >= 0) ground.push_back(part);
  }
  return ground;
}

Plane read_plane(const Entry& entry, const Domain& domain, const Options& parts) {
  const Entry place = entry.alternative();
  if (place.key() == "above") {
    const Entry height = entry.at("height");
    if (height.number() > domain.size()[2])
      height.fail(
          fmt::format("this lies above the domain, which is {:.9g} m high. Lower it.", domain.size()[2]));
    return {entry.key(), 2, height.number(), {}, read_ground(place, parts)};
  }
  entry.allow_only({place.key(), "every", "cell_size"});
  const int axis = place.key().front() - 'x';
  const double position = place.number();
  const Bounds bounds = domain.frame.bounds_to_map(domain.bounds());
  if (position < bounds.min[axis] - domain.cell_size / 2 ||
      position > bounds.max[axis] + domain.cell_size / 2) {
    place.fail(fmt::format("this lies outside the domain. Move it to between {:.9g} and {:.9g} m.",
                           bounds.min[axis], bounds.max[axis]));
  }
  return {entry.key(), axis, position};
}

void read_planes(const Entry& section, const Domain& domain, const Options& parts,
                 std::vector<Plane>& planes) {
  if (section.is("none")) return;
  section.for_each_member([&](const Entry& entry) {
    check_spelling(entry);
    Plane plane = read_plane(entry, domain, parts);
    Vec3 extent = domain.size();
    extent[plane.axis] = 0;
    plane.cell_size = read_spacing(entry, domain, extent, 2);
    if (const std::optional<Interval> every = read_interval(entry)) planes.emplace_back(plane).every = *every;
  });
}

}  // namespace

void read_output(const Entry& section, const Options& parts, Case& result) {
  read_planes(section.at("planes"), result.setup.domain, parts, result.outputs.planes);
  if (const Entry surfaces = section.at("surfaces"); !surfaces.is("none")) {
    result.outputs.surfaces = read_interval(surfaces);
  }
  if (const Entry history = section.at("history"); !history.is("none")) {
    result.outputs.history = read_interval(history);
  }
  section.attempt([&] { result.outputs.snapshots = read_snapshots(section.at("snapshots"), result.setup); });
  result.outputs.checkpoints = read_checkpoints(section.at("checkpoints"));
}

}  // namespace lbm

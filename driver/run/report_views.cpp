#include "driver/run/report_views.hpp"

#include "driver/run/seen_surfaces.hpp"

namespace lbm {
namespace {

bool shows_domain_walls(const Setup& setup) {
  for (int face = 0; face < face_count; ++face) {
    const BoundaryCondition* boundary = setup.boundary_at(face);
    if (setup.domain.periodic[face_axis(face)] ||
        (boundary != nullptr && boundary->type != BoundaryType::wall))
      return false;
  }
  return setup.heat.has_value();
}

/// Calls `visit(corners, triangle)` for all of a part's triangles, where they are now.
template <class Visit>
void for_triangles_now(const Simulation& simulation, int part, const Visit& visit) {
  const TurningGrid* const grid = simulation.grid_of(part);
  const Attitude attitude = grid != nullptr ? grid->attitude() : Attitude{};
  const Mesh& mesh = (grid != nullptr ? grid->simulation() : simulation).voxels().surfaces()[part].mesh();
  for (int triangle = 0; triangle < std::ssize(mesh.faces); ++triangle) {
    Triangle corners = mesh.triangle(triangle);
    for (Vec3& corner : corners) corner = grid != nullptr ? attitude.point_now(corner) : corner;
    visit(corners, triangle);
  }
}

/// Round the parts. Those that fill the domain's plan, as terrain does, count only if there are no others.
Bounds box_to_show(const Simulation& simulation) {
  const Bounds domain = simulation.setup().domain.bounds();
  if (shows_domain_walls(simulation.setup())) return domain;
  Bounds bodies;
  Bounds all;
  for (int part = 0; part < std::ssize(simulation.setup().parts); ++part) {
    Bounds own;
    for_triangles_now(simulation, part,
                      [&](const Triangle& corners, int /*triangle*/) { own.take_in(bounds_of(corners)); });
    if (!own.overlaps(domain)) continue;
    own = own.overlap(domain);
    all.take_in(own);
    if (own.size()[0] < 0.9 * domain.size()[0] || own.size()[1] < 0.9 * domain.size()[1]) bodies.take_in(own);
  }
  const Bounds box = bodies.is_empty() ? all : bodies;
  return box.is_empty() ? box : box.grown(0.03 * length(box.size())).overlap(domain);
}

void draw_far_walls(const Bounds& domain, DepthMap& view) {
  for (int face = 0; face < face_count; ++face) {
    if (view.in_view(link_vector(outward(face)))[2] > 0) continue;
    const auto [right, up] = axes_in_plane(face_axis(face));
    std::array<Vec3, 4> corners{};
    for (int i = 0; i < 4; ++i) {
      corners[i] = face_sign(face) < 0 ? domain.min : domain.max;
      corners[i][right] = (i % 2 == 0 ? domain.min : domain.max)[right];
      corners[i][up] = (i < 2 ? domain.min : domain.max)[up];
    }
    view.draw({corners[0], corners[1], corners[2]}, face, -1);
    view.draw({corners[1], corners[2], corners[3]}, face, -1);
  }
}

/// A part that shows much surface with no air at it is a casing round the air, or a duct. This opens its
/// near side, and returns whether there was any.
bool open_casings(const Setup& setup, const SeenValues& values, std::vector<bool>& is_casing,
                  DepthMap& view) {
  std::vector<std::array<int, 2>> counts(setup.surface_count());
  for (int pixel = 0; pixel < view.count(); ++pixel) {
    if (view[pixel].surface >= 0) ++counts[view[pixel].surface][values.is_wetted[pixel] ? 1 : 0];
  }
  bool has_any = false;
  for (int surface = face_count; surface < setup.surface_count(); ++surface) {
    const auto [dry, wetted] = counts[surface];
    // A few pixels are not worth another round.
    const bool hides_much = dry > view.count() / 50;
    if (hides_much && 2 * dry > wetted) is_casing[surface] = true;
    has_any = has_any || (is_casing[surface] && hides_much);
  }
  for (int pixel = 0; pixel < view.count() && has_any; ++pixel) {
    if (view[pixel].surface >= 0 && is_casing[view[pixel].surface] && !values.is_wetted[pixel])
      view.peel(pixel);
  }
  return has_any;
}

/// Lit from above the eye's left, and dark along outlines.
std::vector<std::uint8_t> shades_of(const DepthMap& view) {
  const Vec3 light = normalized({-0.35, 0.55, 0.75});
  std::vector<std::uint8_t> shades(view.count());
  for (int pixel = view.width(); pixel < view.count() - view.width(); ++pixel) {
    if (view[pixel].surface < 0) continue;
    const auto stands_out = [&](int step) {
      return view[pixel].nearness > view[pixel + step].nearness && !view.are_joined(pixel, pixel + step);
    };
    const bool is_outline = std::ranges::any_of(std::array{-1, 1, -view.width(), view.width()}, stands_out);
    const double lit = 0.68 + 0.32 * std::max(0.0, dot(view.in_view(normal_of(view[pixel])), light));
    shades[pixel] = static_cast<std::uint8_t>(255 * lit * (is_outline ? 0.65 : 1));
  }
  return shades;
}

}  // namespace

std::vector<ViewPicture> sample_views(Simulation& simulation, const Outputs& outputs) {
  const Setup& setup = simulation.setup();
  const Bounds box = box_to_show(simulation);
  // The cut of a flat case shows all that there is.
  if (box.is_empty() || length(box.size()) == 0 || std::ranges::count(setup.domain.cells, 1) > 0) return {};
  const double cells_across = length(box.size()) / simulation.levels().back().units().length;
  const int pixels = static_cast<int>(std::clamp(16 * cells_across, 320.0, 880.0));
  const bool shows_pressure = !setup.heat || std::ranges::any_of(outputs.parts, [](const PartReport& part) {
    return part.coefficients.has_value();
  });
  const std::string prefix = simulation.sample_count() > 0 ? "mean_" : "";
  const bool is_turned = setup.domain.frame.is_turned();
  std::vector<ViewPicture> pictures;
  for (const auto& [title, eye] :
       {std::pair{is_turned ? "From upwind" : "From above x_min and y_min", Vec3{-0.8, -1, 0.7}},
        {is_turned ? "From downwind" : "From above x_max and y_max", {0.8, 1, 0.7}}}) {
    DepthMap view(box, eye, pixels);
    SeenValues values;
    std::vector<bool> is_casing(setup.surface_count());
    constexpr int most_layers = 4;
    for (int layer = 0; layer == 0 || (layer < most_layers && open_casings(setup, values, is_casing, view));
         ++layer) {
      for (int part = 0; part < std::ssize(setup.parts); ++part) {
        for_triangles_now(simulation, part, [&](const Triangle& corners, int triangle) {
          view.draw(corners, surface_of_part(part), triangle);
        });
      }
      if (shows_domain_walls(setup)) draw_far_walls(box, view);
      values = read_seen_surfaces(simulation, view);
    }
    if (std::ranges::count(values.is_wetted, true) == 0) continue;
    ViewPicture picture{title, view.width(), view.height(), {}, shades_of(view)};
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 way = view.in_view(setup.domain.frame.vector_from_map(link_vector(along(axis, 1))));
      picture.axes[axis] = {way[0], way[1]};
    }
    if (setup.heat) picture.fields.push_back({prefix + temperature_name, std::move(values.temperatures)});
    if (shows_pressure) picture.fields.push_back({prefix + "pressure", std::move(values.pressures)});
    pictures.push_back(std::move(picture));
  }
  return pictures;
}

}  // namespace lbm

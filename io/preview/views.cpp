#include "io/preview/views.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

constexpr double longest_picture_side = 1100;
/// In pixels. Smaller cells are drawn without their edges.
constexpr double least_lined_cell = 5;

/// Projects lattice coordinates along parallel rays, and keeps for each pixel what is nearest.
class Canvas {
 public:
  Canvas(const Triple<int>& cells, const Vec3& towards_eye)
      : eye_(normalized(towards_eye)),
        right_(normalized(cross({0, 0, 1}, eye_))),
        up_(cross(eye_, right_)),
        centre_(0.5 * (to_vec3(cells) - Vec3{1, 1, 1})),
        scale_(longest_picture_side / std::max(span(cells, right_), span(cells, up_))),
        image_(static_cast<int>(scale_ * span(cells, right_)) + 20,
               static_cast<int>(scale_ * span(cells, up_)) + 20),
        nearness_(static_cast<std::size_t>(image_.width()) * image_.height(), -Bounds::far) {}

  void fill(const Domain& domain, const CellSide& side, const Colour& colour) {
    if (dot(link_vector(outward(side.face)), eye_) >= 0) return;
    const std::array<Vec3, 4> corners = corners_of(domain, side);
    const Vec3 start = project(corners[0]);
    const Vec3 u = project(corners[1]) - start;
    const Vec3 v = project(corners[3]) - start;
    Bounds box;
    for (const Vec3& corner : corners) box.take_in(project(corner));
    constexpr Vec3 shades{0.26, 0.13, 0};
    const Colour lit = blend(colour, black, shades[face_axis(side.face)]);
    const double area = u[0] * v[1] - u[1] * v[0];
    const double pixels = std::ldexp(scale_, -side.level);
    const double edge = pixels < least_lined_cell ? -1 : 1 / pixels;
    for (int y = static_cast<int>(std::ceil(box.min[1])); y <= box.max[1]; ++y) {
      for (int x = static_cast<int>(std::ceil(box.min[0])); x <= box.max[0]; ++x) {
        const double a = ((x - start[0]) * v[1] - (y - start[1]) * v[0]) / area;
        const double b = ((y - start[1]) * u[0] - (x - start[0]) * u[1]) / area;
        if (std::min(a, b) < -1e-9 || std::max(a, b) > 1 + 1e-9) continue;
        put(x, y, start[2] + a * u[2] + b * v[2], std::min(a, b) < edge ? blend(lit, black, 0.1) : lit);
      }
    }
  }

  void draw_line(const Vec3& from, const Vec3& to) {
    const auto steps = static_cast<int>(2 * scale_ * length(to - from)) + 1;
    for (int i = 0; i <= steps; ++i) {
      const Vec3 point = project(from + (static_cast<double>(i) / steps) * (to - from));
      put(static_cast<int>(std::lround(point[0])), static_cast<int>(std::lround(point[1])), point[2] + 3,
          {90, 90, 90});
    }
  }

  const Image& image() const { return image_; }

 private:
  static double span(const Triple<int>& cells, const Vec3& way) {
    return dot(to_vec3(cells), {std::abs(way[0]), std::abs(way[1]), std::abs(way[2])});
  }

  Vec3 project(const Vec3& point) const {
    const Vec3 arm = scale_ * (point - centre_);
    return {dot(arm, right_) + 0.5 * image_.width(), dot(arm, up_) + 0.5 * image_.height(), dot(arm, eye_)};
  }

  void put(int x, int y, double nearness, const Colour& colour) {
    double& nearest = nearness_[static_cast<std::size_t>(y) * image_.width() + x];
    if (nearness <= nearest) return;
    nearest = nearness;
    image_.at(x, y) = colour;
  }

  Vec3 eye_, right_, up_, centre_;
  double scale_;
  Image image_;
  std::vector<double> nearness_;
};

/// Of the cell at a point, where one of the coarsest level is so many pixels wide.
Colour colour_at(const Scene& scene, const Vec3& point, double scale) {
  const Voxels& voxels = scene.plan.voxels_at(point);
  const Cell cell = voxels.block.lattice.nearest_cell(point);
  const RegionType& filling = voxels.region_type_at(cell - voxels.block.origin);
  Colour colour = filling.is_air      ? level_colour(voxels.level(), scene.plan.setup().level_count())
                  : filling.is_pocket ? pocket_colour
                                      : solid_colour;
  for (std::size_t i = 0; i < scene.staircases.size(); ++i) {
    const std::vector<CellSet>& cells = scene.staircases[i].cells;
    if (!cells.empty() && cells[voxels.level()].holds(cell)) colour = blend(scene.colours[i], white, 0.5);
  }
  const bool is_dark =
      std::ldexp(scale, -voxels.level()) >= least_lined_cell && (cell[0] + cell[1] + cell[2]) % 2 == 0;
  return blend(colour, black, is_dark ? 0.035 : 0);
}

}  // namespace

Colour level_colour(int level, int level_count) {
  return blend(white, {90, 170, 225}, level / std::max(3.0, level_count - 1.0));
}

Image draw_view(const Scene& scene, const Vec3& towards_eye) {
  const Triple<int>& cells = scene.plan.setup().domain.cells;
  Canvas canvas(cells, towards_eye);
  for (std::size_t i = 0; i < scene.staircases.size(); ++i) {
    if (scene.staircases[i].kind == Staircase::Kind::level) continue;
    for (const CellSide& side : scene.staircases[i].sides)
      canvas.fill(scene.plan.setup().domain, side, scene.colours[i]);
  }
  const Box corners{{}, {2, 2, 2}};
  const auto place = [&](const Cell& corner) {
    return to_vec3({corner[0] * cells[0], corner[1] * cells[1], corner[2] * cells[2]}) - Vec3{0.5, 0.5, 0.5};
  };
  for (int edge = 0; edge < 3 * corners.count(); ++edge) {
    Cell end = corners.cell(edge / 3);
    if (std::exchange(end[edge % 3], 1) == 0) canvas.draw_line(place(corners.cell(edge / 3)), place(end));
  }
  return canvas.image();
}

Image draw_layer(const Scene& scene, int axis, const Vec3& through, const Box& window) {
  const Domain& domain = scene.plan.setup().domain;
  const Triple<int> cells = window.size();
  const int right = axes_in_plane(axis).first;
  const int up = axes_in_plane(axis).second;
  double scale = longest_picture_side / std::max(cells[right], cells[up]);
  if (scale > 1) scale = std::floor(scale);
  Image image(std::max(1, static_cast<int>(scale * cells[right])),
              std::max(1, static_cast<int>(scale * cells[up])));
  parallel_for(image.height(), [&](Index y) {
    Vec3 point = through;
    point[up] =
        domain.min[up] + domain.cell_size * (window.begin[up] + (static_cast<double>(y) + 0.5) / scale);
    for (int x = 0; x < image.width(); ++x) {
      point[right] = domain.min[right] + domain.cell_size * (window.begin[right] + (x + 0.5) / scale);
      image.at(x, static_cast<int>(y)) = colour_at(scene, point, scale);
    }
  });

  const auto paint = [&](const Bounds& patch, double margin, const Colour& colour) {
    const auto pixel = [&](const Vec3& place, int along, double shift) {
      const int size = along == right ? image.width() : image.height();
      return std::clamp(
          static_cast<int>(std::lround(scale * (place[along] - window.begin[along] + 0.5) + shift)), 0, size);
    };
    for (int y = pixel(patch.min, up, -margin); y < pixel(patch.max, up, margin); ++y) {
      for (int x = pixel(patch.min, right, -margin); x < pixel(patch.max, right, margin); ++x)
        image.at(x, y) = colour;
    }
  };
  std::vector<int> layers;
  for (const Voxels& voxels : scene.plan.voxel_levels())
    layers.push_back(voxels.block.lattice.nearest_cell(through)[axis]);
  for (std::size_t i = 0; i < scene.staircases.size(); ++i) {
    const Staircase& staircase = scene.staircases[i];
    const bool is_plain = staircase.kind <= Staircase::Kind::part;
    const double margin = is_plain || !staircase.cells.empty() ? 1.5 : std::clamp(scale / 2, 5.0, 8.0);
    for (const CellSide& side : staircase.sides) {
      if (side.cell[axis] != layers[side.level] || face_axis(side.face) == axis ||
          staircase.kind == Staircase::Kind::level)
        continue;
      Bounds line;
      for (const Vec3& corner : corners_of(domain, side)) line.take_in(corner);
      paint(line, margin, blend(scene.colours[i], black, is_plain ? 0.45 : 0));
    }
  }
  return image;
}

}  // namespace lbm

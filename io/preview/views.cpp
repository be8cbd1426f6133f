#include "io/preview/views.hpp"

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

  void fill(const CellSide& side, const Colour& colour) {
    if (dot(link_vector(outward(side.face)), eye_) >= 0) return;
    const std::array<Vec3, 4> corners = corners_of(side);
    const Vec3 start = project(corners[0]);
    const Vec3 u = project(corners[1]) - start;
    const Vec3 v = project(corners[3]) - start;
    Bounds box;
    for (const Vec3& corner : corners) box.take_in(project(corner));
    constexpr Vec3 shades{0.26, 0.13, 0};
    const Colour lit = blend(colour, black, shades[face_axis(side.face)]);
    const double area = u[0] * v[1] - u[1] * v[0];
    const double edge = scale_ < least_lined_cell ? -1 : 1 / scale_;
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

}  // namespace

Image draw_view(const Scene& scene, const Vec3& towards_eye) {
  const Triple<int>& cells = scene.plan.setup().domain.cells;
  Canvas canvas(cells, towards_eye);
  for (std::size_t i = 0; i < scene.staircases.size(); ++i) {
    for (const CellSide& side : scene.staircases[i].sides) canvas.fill(side, scene.colours[i]);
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

Image draw_layer(const Scene& scene, int axis, int layer) {
  const Voxels& voxels = scene.plan.voxels();
  const Triple<int>& cells = voxels.block.grid.cells;
  const auto [right, up] = axes_in_plane(axis);
  double scale = longest_picture_side / std::max(cells[right], cells[up]);
  if (scale > 1) scale = std::floor(scale);
  Image image(std::max(1, static_cast<int>(scale * cells[right])),
              std::max(1, static_cast<int>(scale * cells[up])));
  const auto paint = [&, right = right, up = up](const Bounds& patch, double margin, const Colour& colour) {
    const auto pixel = [&](double place, double shift, int size) {
      return std::clamp(static_cast<int>(std::lround(scale * (place + 0.5) + shift)), 0, size);
    };
    for (int y = pixel(patch.min[up], -margin, image.height());
         y < pixel(patch.max[up], margin, image.height()); ++y) {
      for (int x = pixel(patch.min[right], -margin, image.width());
           x < pixel(patch.max[right], margin, image.width()); ++x)
        image.at(x, y) = colour;
    }
  };
  const auto paint_cell = [&](const Cell& cell, const Colour& colour) {
    const bool is_dark = scale >= least_lined_cell && (cell[0] + cell[1] + cell[2]) % 2 == 0;
    paint(Bounds{to_vec3(cell), to_vec3(cell)}.grown(0.5), 0, blend(colour, black, is_dark ? 0.035 : 0));
  };
  Box box = voxels.block.grid.box();
  box.begin[axis] = layer;
  box.end[axis] = layer + 1;
  for (Index i = 0; i < box.count(); ++i) {
    const Filling& filling = voxels.filling_at(box.cell(i));
    paint_cell(box.cell(i), filling.is_air ? white : filling.is_pocket ? pocket_colour : solid_colour);
  }
  for (std::size_t i = 0; i < scene.staircases.size(); ++i) {
    for (const Cell& cell : scene.staircases[i].cells) {
      if (cell[axis] == layer) paint_cell(cell, blend(scene.colours[i], white, 0.5));
    }
  }
  for (std::size_t i = 0; i < scene.staircases.size(); ++i) {
    const bool is_plain = scene.staircases[i].kind <= Staircase::Kind::part;
    for (const CellSide& side : scene.staircases[i].sides) {
      if (side.cell[axis] != layer || face_axis(side.face) == axis) continue;
      Bounds line;
      for (const Vec3& corner : corners_of(side)) line.take_in(corner);
      paint(line, is_plain || !scene.staircases[i].cells.empty() ? 1.5 : std::clamp(scale / 2, 5.0, 8.0),
            blend(scene.colours[i], black, is_plain ? 0.45 : 0));
    }
  }
  return image;
}

}  // namespace lbm

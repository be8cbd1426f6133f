#include "io/preview/preview.hpp"

#include <fmt/format.h>

#include "io/pictures/chart.hpp"
#include "io/preview/views.hpp"
#include "io/results/results_folder.hpp"
#include "io/results/vtk_files.hpp"

namespace lbm {
namespace {

/// All other files of a preview begin with this.
constexpr const char* preview_prefix = "preview_";
/// In the order of Staircase::Kind.
constexpr std::array kind_names{"face", "part", "wall", "inlet", "outlet", "opening", "zone", "level"};
constexpr std::array<Colour, 8> kind_colours{{{236, 238, 241},
                                              {150, 157, 166},
                                              {222, 184, 120},
                                              {0, 114, 220},
                                              {213, 50, 30},
                                              {0, 158, 115},
                                              {170, 90, 200},
                                              white}};

Scene scene_of(const Plan& plan) {
  Scene scene{plan, find_staircases(plan)};
  std::array<int, kind_colours.size()> counts{};
  for (const Staircase& staircase : scene.staircases) {
    const auto kind = static_cast<std::size_t>(staircase.kind);
    // Several of one kind differ in shade.
    constexpr std::array shades{0.0, 0.45, -0.35, 0.7, -0.6};
    const double shade = staircase.kind == Staircase::Kind::face ? 0 : shades[counts[kind]++ % shades.size()];
    scene.colours.push_back(blend(kind_colours[kind], shade > 0 ? white : black, std::abs(shade)));
  }
  return scene;
}

std::string legend_of(const Scene& scene) {
  std::string html;
  for (std::size_t i = 0; i < scene.staircases.size(); ++i) {
    const Staircase& staircase = scene.staircases[i];
    if (staircase.kind == Staircase::Kind::face || staircase.kind == Staircase::Kind::level) continue;
    html +=
        swatch(scene.colours[i],
               fmt::format("{} {}", kind_names[static_cast<std::size_t>(staircase.kind)], staircase.name));
  }
  const int levels = scene.plan.setup().level_count();
  for (int level = 0; level < levels && levels > 1; ++level)
    html += swatch(level_colour(level, levels),
                   fmt::format("cells of {:.6g} m", scene.plan.setup().domain.lattice(level).cell_size));
  return element("p", html + swatch(kind_colours[0], "other walls of the domain") +
                          swatch(solid_colour, "solid cells") + swatch(pocket_colour, "sealed pockets"));
}

std::string publish_views(ResultsFolder& folder, const Scene& scene) {
  const std::array<std::pair<const char*, Vec3>, 3> views{{{"From above x_min and y_min", {-0.6, -1, 0.65}},
                                                           {"From above x_max and y_max", {0.6, 1, 0.65}},
                                                           {"From below x_max and y_min", {0.6, -1, -0.55}}}};
  std::string html;
  int number = 0;
  for (const auto& [title, eye] : views) {
    const Image image = draw_view(scene, eye);
    folder.publish(fmt::format("{}view_{}.png", preview_prefix, ++number), image.png());
    html += html_figure(fmt::format(R"(<img alt="{}" src="{}">)", title, data_url(image)), title);
  }
  return html;
}

std::string publish_layers(ResultsFolder& folder, const Scene& scene, const Box& window,
                           const std::string& stem) {
  const Domain& domain = scene.plan.setup().domain;
  const Lattice finest = scene.plan.voxel_levels().back().block.lattice;
  const Vec3 focus = finest.centre(finest.nearest_cell(scene.plan.setup().focus()));
  // Turned axes are not the map's, so they count from the origin, as `min` and `max` do.
  const Vec3 zero = domain.frame.is_turned() ? domain.frame.pivot : Vec3{};
  const auto axis_along = [&](int axis) {
    constexpr std::array turned{"downwind of the origin (m)", "to the wind's left (m)",
                                "above the origin (m)"};
    return Axis{domain.frame.is_turned() ? turned[axis] : fmt::format("{} (m)", "xyz"[axis]),
                (domain.min - zero)[axis] + window.begin[axis] * domain.cell_size,
                (domain.min - zero)[axis] + window.end[axis] * domain.cell_size};
  };
  std::string html;
  for (const int axis : {1, 2, 0}) {
    const auto [right, up] = axes_in_plane(axis);
    const Image image = draw_layer(scene, axis, focus, window);
    folder.publish(fmt::format("{}{}_{}.png", preview_prefix, stem, "xyz"[axis]), image.png());
    Chart chart(axis_along(right), axis_along(up), true);
    chart.add_image(image);
    html += html_figure(chart.svg(),
                        fmt::format("The cells at {} = {:.9g} m", "xyz"[axis], (focus - zero)[axis]));
  }
  return html;
}

void write_staircase(const std::filesystem::path& file, const Domain& domain, const Staircase& staircase) {
  std::vector<Triangle> triangles;
  for (const CellSide& side : staircase.sides) {
    std::array<Vec3, 4> corners = corners_of(domain, side);
    for (Vec3& corner : corners) corner = domain.frame.point_to_map(domain.lattice().to_world(corner));
    triangles.insert(triangles.end(),
                     {{corners[0], corners[1], corners[2]}, {corners[0], corners[2], corners[3]}});
  }
  std::vector<PointArray> arrays;
  arrays.push_back(byte_array("kind", triangles.size(),
                              [&](std::size_t /*triangle*/) { return static_cast<int>(staircase.kind); }));
  write_vtp(file, 0, triangles, arrays);
}

void write_cells(const std::filesystem::path& file, const Plan& plan) {
  const Domain& domain = plan.setup().domain;
  const Box box = plan.block().grid.box();
  std::vector<PointArray> arrays;
  arrays.push_back(byte_array("solid", box.count(), [&](std::size_t i) {
    return plan.voxels().is_air(box.cell(static_cast<Index>(i))) ? 0 : 1;
  }));
  write_vti(file,
            {0, box, domain.frame.point_to_map(domain.lattice().centre({})), domain.cell_size, domain.frame},
            arrays, true);
}

void publish_for_paraview(ResultsFolder& folder, const Scene& scene) {
  std::string blocks;
  int index = 0;
  for (const Staircase& staircase : scene.staircases) {
    const char* kind = kind_names[static_cast<std::size_t>(staircase.kind)];
    const std::string name = fmt::format("{}surfaces/{}_{}.vtp", preview_prefix, kind, staircase.name);
    folder.publish(name, [&](const std::filesystem::path& file) {
      write_staircase(file, scene.plan.setup().domain, staircase);
    });
    blocks += fmt::format("    <DataSet index=\"{}\" name=\"{} {}\" file=\"{}\"/>\n", index++, kind,
                          staircase.name, name);
  }
  folder.publish(preview_index,
                 "<?xml version=\"1.0\"?>\n<VTKFile type=\"vtkMultiBlockDataSet\" version=\"1.0\">\n  "
                 "<vtkMultiBlockDataSet>\n" +
                     blocks + "  </vtkMultiBlockDataSet>\n</VTKFile>\n");
  folder.publish(fmt::format("{}cells.vti", preview_prefix),
                 [&](const std::filesystem::path& file) { write_cells(file, scene.plan); });
}

}  // namespace

void write_preview(const std::filesystem::path& path, const Plan& plan, const std::string& name) {
  ResultsFolder folder(path, {preview_page, preview_index, preview_prefix}, {}, "--preview");
  for (const std::string& file : folder.files()) {
    if (file.starts_with(preview_prefix)) folder.remove(file);
  }
  const Scene scene = scene_of(plan);
  publish_for_paraview(folder, scene);
  const std::string views = publish_views(folder, scene);
  const Triple<int>& cells = plan.setup().domain.cells;
  const std::string introduction = fmt::format(
      "What {} x {} x {} cells of {:.6g} m{} make of the case. The solver puts walls at their true places "
      "between the cells, so it has no such steps. "
      "Near walls are left out of the views, and so are slip and periodic faces.",
      cells[0], cells[1], cells[2], plan.setup().domain.cell_size,
      plan.setup().level_count() > 1 ? ", and their finer levels," : "");
  std::string cuts = element("h2", "Cuts") + publish_layers(folder, scene, {{}, cells}, "cut");
  if (const Box window = plan.setup().finest_window(); window != Box{{}, cells})
    cuts += element("h2", "The finest cells") + publish_layers(folder, scene, window, "detail");
  folder.publish(preview_page,
                 page(name, element("p class=\"aside\"", introduction) + legend_of(scene) + views + cuts));
}

}  // namespace lbm

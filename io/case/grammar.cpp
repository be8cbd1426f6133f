// The sections of a case. grammar_of_objects.cpp has parts, boundaries and zones.
#include "io/case/grammar.hpp"

#include "io/case/case.hpp"

namespace lbm {
namespace grammar {
namespace {

Rule fluid() {
  const Fluid air;
  return section({
      positive(D::density).as("density", "At rest").by_default(number(air.density)),
      positive(D::viscosity)
          .as("kinematic_viscosity", "Molecular")
          .by_default(number(air.kinematic_viscosity)),
      positive(D::specific_heat)
          .as("specific_heat", "At constant pressure")
          .by_default(number(air.specific_heat)),
      positive(D::none)
          .as("prandtl", "Viscosity over the diffusivity of heat")
          .by_default(number(air.prandtl)),
      value(D::expansion).as("expansion", "By default 1 over the reference temperature"),
      positive(D::speed).as("sound_speed",
                            "The true one, for acoustics. By default as slow as the flow allows"),
  });
}

Rule domain() {
  return Rule::map({
      point().as("min", "The lowest corner").required(),
      point().as("max", "The highest corner. It moves to the nearest whole cell").required(),
      positive(D::length).as("cell_size", "The side of a cell").alternative(),
      Rule::triple(Rule::count(1, most_cells_per_side))
          .as("cells", "Along each axis. They must be cubes")
          .alternative(),
      Rule::list(Rule::word({"x", "y", "z"}))
          .or_single()
          .as("periodic", "Axes whose two faces are joined")
          .by_default("[]"),
      point().as("air_at", "A point in the air. Parts that enclose it are hollow"),
      vector(D::acceleration)
          .as("acceleration", "A uniform force for each unit of mass")
          .by_default("[0, 0, 0]"),
      point().as("origin", "The point on the map from which min and max count, and about which they turn"),
      value(D::angle).as("wind_from",
                         "A bearing, clockwise from +y. The domain turns so that x_min is upwind"),
      value(D::none).between(1, 1000).as("coarsening",
                                         "Makes the cells of all levels so many times as large"),
  });
}

Rule refine() {
  const Rule cell_size =
      positive(D::length).as("cell_size", "It takes the coarsest level that is no coarser");
  Rule all = named(shape().with({
      texts().as("near", "Parts, named solids, boundaries, zones or faces").alternative(),
      cell_size.required(),
      not_negative(D::length).as("distance",
                                 "How far round it; by default 8 cells near things, and none round a shape"),
  }));
  all.members.push_back(
      Rule::map({cell_size, positive(D::none).as("cells", "At most so many cells of air, on all levels")})
          .as("auto", "lbm places the levels. One of the two keys is enough"));
  return all;
}

Rule heat() {
  return Rule::map({
      value(D::temperature).as("reference_temperature", "That of the ambient air").by_default("20 degC"),
      vector(D::acceleration).as("gravity", "Drives buoyancy").by_default("[0, 0, -9.81]"),
      Rule::word({"false", "true"}).as("radiation", "Between surfaces; by default only with a sun"),
      Rule::map({vector(D::none).as("direction", "The way that its rays go").required(),
                 value(D::heat_flux, in_time).between(0).as("irradiance", "Across the rays").required()})
          .as("sun", "Shines through windows, openings and open faces"),
      Rule::word({"transient", "steady"})
          .as("solids", "Steady ones go straight to their settled temperatures")
          .by_default("transient"),
  });
}

Rule scalar() {
  return Rule::map(
      {not_negative(D::viscosity).as("diffusivity", "By default the viscosity, or a particle's Brownian one"),
       value(D::length)
           .between(1e-9, 5e-4)
           .as("diameter", "Of a particle, which settles and sticks to walls"),
       positive(D::density).as("density", "Of that particle").by_default("1000"),
       positive(D::time).as("half_life", "In which half of it decays"),
       flag().as("age_of_air", "Counts the seconds since the air entered")});
}

Rule control() {
  return Rule::map({
      text().as("sensor", "A column of the history").required(),
      text().as("on_above", "A thermostat that cools: it gives 1 from here on").alternative(),
      text().as("off_below", "And 0 from here on"),
      text().as("on_below", "A thermostat that heats: it gives 1 from here on").alternative(),
      text().as("off_above", "And 0 from here on"),
      text().as("target", "A PI controller, from 0 to 1: where it holds the sensor").alternative(),
      value(D::none).as("gain", "Its output for each unit above the target; below zero for a heater"),
      positive(D::time).as("integral_time", "In which it adds that output again; by default never"),
  });
}

Rule comfort() {
  return Rule::map({
      value(D::none).between(0, 2).as("clothing", "In clo").by_default("0.5"),
      value(D::none).between(0.8, 4).as("metabolism", "In met").by_default("1.2"),
      share().as("humidity", "Relative").by_default("0.5"),
      value(D::temperature)
          .as("radiant_temperature", "By default from the radiation, or else that of the air"),
  });
}

Rule initial() {
  return section({
      vector(D::speed, in_space_at_start).as("velocity", "Of the air").by_default("[0, 0, 0]"),
      value(D::pressure, in_space_at_start)
          .as("pressure", "By default the lowest of the outlets and openings"),
      value(D::temperature, in_space_at_start).as("temperature", "By default the reference temperature"),
      scalar_values(in_space_at_start),
      text().as("from", "A results folder, checkpoint or snapshot, on any grid. Keys beside it win"),
  });
}

Rule time() {
  return Rule::map({
      not_negative(D::time).as("end", "How long the flow runs").alternative(),
      Rule::count(0, most_steps).as("steps", "In place of an end").alternative(),
      positive(D::time).or_word({"auto"}).as("step", "The time step").by_default("auto"),
      not_negative(D::time)
          .or_word({"auto"})
          .as("ramp", "Inlets, fans and walls rise over this time")
          .by_default("auto"),
      not_negative(D::time).as("average_from", "Switches the means on"),
      Rule::map(
          {text().as("steady", "A column of the history whose mean is to be known"),
           positive(D::none).as("tolerance", "Its error over its mean").by_default("0.01"),
           Rule::names(text()).as("below", "For columns of the history, the value under which the run ends"),
           Rule::names(text()).as("above", "For columns of the history, the value over which the run ends")})
          .as("stop_when", "Finishes at the first of these"),
  });
}

Rule probe() {
  return shape().with({
      point().as("point", "Adds columns to the history").alternative(),
      Rule::map({point().as("from", "The first point").required(),
                 point().as("to", "The last point").required(),
                 Rule::count(2, most_probe_points).as("points", "How many").required()})
          .as("line", "Writes a file of its own, at the end")
          .alternative(),
      text().as("points", "A CSV file with the columns x, y and z").alternative(),
  });
}

Rule output() {
  const auto every = [](const Options& words) {
    return Rule{.kind = Rule::Kind::interval, .words = words, .dimension = D::time}
        .positive()
        .as("every", "A time, or as in 100 steps")
        .by_default(std::string(words.front()));
  };
  const auto optional = [](std::vector<Rule> keys) { return section(std::move(keys)).or_word({"none"}); };
  const Rule resampled = positive(D::length).as("cell_size", "Resamples the flow on a uniform grid");
  const Rule to_the_end = every({"end", "none"});
  const auto cut = [](std::string_view axis) {
    return value(D::length).as(axis, "Where it cuts this axis").alternative();
  };
  const Rule plane =
      Rule::map({cut("x"), cut("y"), cut("z"),
                 texts().as("above", "z_min, or the parts whose top it follows").alternative(),
                 not_negative(D::length).as("height", "Above that ground"), resampled, to_the_end});
  return section({
      optional({every({"auto", "none"})}).as("history", "history.csv; auto is about 1000 rows"),
      optional({to_the_end,
                texts().as("fields", "By default velocity, pressure, temperature and all scalars"),
                Rule::word({"hdf5", "vtk"}).as("format", "Of the files").by_default("hdf5"),
                Rule::count(1, 1e6).as("stride", "Takes every n-th cell along each axis").by_default("1"),
                resampled, box().as("box", "Takes only the cells in it"),
                flag().as("compress", "Lossless, and slower to write")})
          .as("snapshots", "The whole flow, for ParaView"),
      named(plane).or_word({"none"}).as("planes", "Cuts, by name"),
      optional({to_the_end}).as("surfaces", "Pressure and friction on all parts").by_default("none"),
      optional({every({"auto", "end", "none"}),
                Rule::word({"simulated", "wall"}).as("clock", "The time in which `every` counts"),
                Rule::count(1, 1e6).as("keep", "How many of the newest").by_default("2")})
          .as("checkpoints", "For --resume; auto is every 30 real minutes and at the end"),
  });
}

Rule solver() {
  return section({
      Rule::word({"auto", "gpu", "cpu"}).as("device", "auto takes a GPU if there is one").by_default("auto"),
      Rule::word({"auto", "distributions", "compact"})
          .as("layout", "How the flow is stored")
          .by_default("auto"),
      Rule::word({"single", "double"})
          .as("precision", "double takes the distributions layout")
          .by_default("single"),
  });
}

Rule study() {
  return Rule::map({
      Rule{Rule::Kind::anything}.as("vary",
                                    "Keys of the case, each with a list of values. All combinations run"),
      Rule::count(1, 8).as("grids", "Runs each on so many grids, and finds the error of the finest"),
      Rule::map(
          {text()
               .as("rose",
                   "An EPW file, or a CSV file with direction, frequency, weibull_scale and weibull_shape")
               .required(),
           text().as("plane", "One of output.planes, at the pedestrians' height").required(),
           Rule::word({"lawson", "nen8100"}).as("standard", "Of comfort and safety").by_default("lawson"),
           positive(D::length).as("height", "At which the rose's speeds hold").by_default("10"),
           positive(D::length).as("roughness_length",
                                  "Round the rose's station; by default its wind is the inlet's")})
          .as("wind_comfort", "Maps pedestrians' comfort from the runs for all directions"),
  });
}

Rule whole_case() {
  return Rule::map({
      Rule::count(1, std::numeric_limits<int>::max())
          .as("version", "Of the case format")
          .by_default(number(case_format_version)),
      text().as("name", "Names the results folder; by default the file's stem"),
      Rule::names(text()).as("parameters", "Names for numbers and formulas, for use in any other"),
      study().as("study", "The runs that `lbm study` makes of this case"),
      fluid().as("fluid", "By default air at 20 degC and 1 atm"),
      domain().as("domain", "The box, and its cells").required(),
      named(part()).as("geometry", "Solids and sheets, by name"),
      refine().as("refine", "Where the cells are smaller, by name"),
      named(boundary())
          .as("boundaries", "By name. Whatever is not named is a smooth, resting, adiabatic wall"),
      section({Rule::word({"auto", "none"})
                   .as("wall_model", "auto is no-slip where the grid resolves the wall")
                   .by_default("auto")})
          .as("turbulence", "What the grid does not resolve"),
      heat().as("heat", "Switches the temperature on"),
      named(scalar()).as("scalars", "What the air carries, by name"),
      named(control()).as("controls", "Thermostats and PI controllers, by name, for any formula in t"),
      comfort().as("comfort", "Adds draught rate, PMV and PPD to the means"),
      named(zone()).as("zones", "Shapes, by name, and what happens to the air in them"),
      initial().as("initial", "The air at time 0"),
      time().as("time", "The length of the run, and its step").required(),
      named(probe()).as("probes", "Points, lines and shapes at which the flow is read, by name"),
      named(text()).as("columns", "More columns of the history, by name: formulas in its other columns"),
      output().as("output", "The files to write; none turns one off"),
      solver().as("solver", "Where and how it runs"),
  });
}

}  // namespace
}  // namespace grammar

const Rule& case_grammar() {
  static const Rule rule = grammar::whole_case();
  return rule;
}

}  // namespace lbm

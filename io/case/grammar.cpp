// Every key of a case, with its kind of value, its range and its default. What depends on other keys is left
// to the readers of the sections. Words are in the order of the enums that they are read into.
#include <fmt/format.h>

#include "io/case/case.hpp"
#include "io/case/rule.hpp"

namespace lbm {
namespace grammar {
namespace {

using D = Dimension;
using enum Rule::Varies;

Rule value(Dimension dimension, Rule::Varies varies = never) { return Rule::quantity(dimension, varies); }
Rule positive(Dimension dimension) { return value(dimension).positive(); }
Rule not_negative(Dimension dimension) { return value(dimension).between(0); }
Rule share() { return value(D::none).between(0, 1); }
Rule vector(Dimension dimension, Rule::Varies varies = never) {
  return Rule::triple(value(dimension, varies));
}
Rule point() { return vector(D::length); }
Rule origin() { return point().by_default("[0, 0, 0]"); }
Rule text() { return {Rule::Kind::text}; }
Rule texts() { return Rule::list(text()).or_single(); }
Rule flag() { return Rule::word({"false", "true"}).by_default("false"); }
Rule section(std::vector<Rule> keys) { return Rule::map(std::move(keys)).by_default("{}"); }
Rule named(const Rule& each) { return Rule::names(each).by_default("{}"); }
std::string number(double value) { return fmt::format("{}", value); }

Rule box() {
  return Rule::map(
      {point().as("min", "The lowest corner").required(),
       point().as("max", "The highest corner. Level with min on one axis, it makes a sheet").required()});
}

Rule shape() {
  const Rule radius = positive(D::length).as("radius", "The outer radius").required();
  return Rule::map({
      box().as("box", "A box along the axes").alternative(),
      Rule::map({point().as("center", "The centre").required(), radius})
          .as("sphere", "A sphere")
          .alternative(),
      Rule::map({point().as("from", "The centre of one end").required(),
                 point().as("to", "The centre of the other end").required(), radius,
                 not_negative(D::length).as("inner_radius", "Above zero, it makes a tube").by_default("0")})
          .as("cylinder", "A cylinder or a tube")
          .alternative(),
      text().as("file", "An STL, OBJ or PLY file, relative to the case").alternative(),
      text().as("unit", "The file's unit of length, such as mm").by_default("m"),
      vector(D::none).or_single().as("scale", "One factor or three, about the origin").by_default("1"),
      Rule::map({vector(D::none).as("axis", "The axis").required(),
                 value(D::angle).as("angle", "Anticlockwise, seen from the axis's tip").required(),
                 origin().as("about", "A point on the axis")})
          .as("rotate", "A turn, after the scale"),
      origin().as("translate", "A move, after the turn"),
  });
}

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
  });
}

Rule rotation() {
  return Rule::map(
      {origin().as("center", "A point on the axis"), vector(D::none).as("axis", "The axis").required(),
       value(D::rotation_speed, in_time).as("speed", "Anticlockwise, seen from the axis's tip").required()});
}

Rule part() {
  return shape().with({
      Rule::word({"auto", "close", "keep"}).as("holes", "What becomes of holes in a body").by_default("auto"),
      Rule::map({positive(D::speed).as("speed", "The reference speed").required(),
                 positive(D::area).as("area", "The reference area").required(),
                 positive(D::length).as("length", "The reference length, which adds cm_x, cm_y and cm_z")})
          .as("coefficients", "Adds cd, cs and cl to the history"),
      origin().as("center", "The point about which moments are taken"),
      rotation().as("spin", "The part itself turns"),
  });
}

Rule scalar_values(Rule::Varies varies) {
  return Rule::names(value(D::none, varies)).as("scalars", "A value for each scalar, by name");
}

Rule removes() {
  return Rule::names(share()).as("removes", "The share of each scalar that one pass takes out");
}

Rule wind_profile() {
  const Rule reference =
      Rule::map({positive(D::speed).as("speed", "The speed at the reference height").required(),
                 positive(D::length).as("height", "The reference height").required()});
  return Rule::map({
      reference.with({positive(D::length).as("roughness_length", "Of the land upwind").required()})
          .as("log", "In proportion to ln(1 + z / roughness_length)")
          .alternative(),
      reference.with({share().as("exponent", "Zero is a uniform wind").required()})
          .as("power", "In proportion to a power of z")
          .alternative(),
      text()
          .as("table", "A CSV file with the columns z and U, and perhaps u_rms, v_rms and w_rms")
          .alternative(),
  });
}

Rule boundary() {
  const Rule slip = Rule::map({
      Rule::word({"wall", "inlet", "outlet", "slip", "opening"})
          .as("type", "The kind of boundary")
          .required(),
      texts().as("at", "A face such as x_min, a part, a named solid as in room/window, or a list").required(),
  });
  const Rule patch = slip.with({shape().as("within", "Only so much of it as lies in this shape")});
  const Rule temperature = value(D::temperature, in_space_and_time);
  const Rule passage =
      patch.with({temperature.as("temperature", "Of the air that enters"), scalar_values(in_space_and_time)});
  const Rule velocity = vector(D::speed, in_space_and_time);
  const Rule power = value(D::power, in_time).as("power", "Heat into the air");
  const Rule flow_rate =
      value(D::flow_rate, in_time).as("flow_rate", "The air that enters an inlet or leaves an outlet");
  const Rule direction =
      vector(D::none, in_time)
          .as("direction", "Of the air; by default the normal. It picks the side of a sheet");
  const Rule pressure =
      value(D::pressure, in_space_and_time).as("pressure", "Only differences matter").by_default("0");

  const Rule wall = patch.with({
      velocity.as("velocity", "Of a wall that slides along itself").by_default("[0, 0, 0]"),
      rotation().as("rotation", "Of a wall that spins within itself"),
      not_negative(D::length).as("roughness_length", "By default the wall is smooth"),
      temperature.as("temperature", "Of the surface"),
      value(D::heat_flux, in_space_and_time).as("heat_flux", "Into the air"),
      power,
      not_negative(D::u_value).as("u_value", "From air to air, both films included"),
      temperature.as("outside_temperature", "Beyond a wall with a u_value"),
  });
  const Rule inlet = passage.with({
      velocity.as("velocity", "Of the air that enters"),
      flow_rate,
      wind_profile().as("profile", "A wind that grows with the height above the local ground"),
      direction,
      Rule::map({share().as("intensity", "The rms of each component, over the local speed"),
                 positive(D::length).as("length", "The integral length").required(),
                 Rule::count(0, most_steps).as("seed", "Picks the gusts").by_default("1")})
          .as("turbulence", "Gusts in the air that enters"),
      text().as("recirculates", "The outlet whose air this blows"),
      power,
      removes(),
  });

  Rule any = slip;
  any.variants = {
      wall.as("wall", ""), inlet.as("inlet", ""),
      passage.with({pressure, flow_rate, direction}).as("outlet", ""), slip.as("slip", ""),
      passage
          .with({pressure, value(D::none).between(0.01, 1).as("discharge_coefficient",
                                                              "Cd in Q = Cd A sqrt(2 dp / rho), either way")})
          .as("opening", "")};
  for (const Rule& variant : any.variants) {
    for (const Rule& key : variant.members) {
      if (any.member(key.key) == nullptr) any.members.push_back(key);
    }
  }
  return any;
}

Rule rotor() {
  const auto table = [](Dimension first, Dimension second, Dimension third) {
    return Rule::list(Rule::tuple({value(first), value(second), value(third)})).or_file();
  };
  return Rule::map({
      table(D::length, D::length, D::angle)
          .as("sections", "Rows of radius, chord and twist, or a CSV file with those columns")
          .alternative(),
      table(D::angle, D::none, D::none)
          .as("polar", "Rows of angle, cl and cd, or a CSV file with those columns"),
      Rule::count(1, 100).as("blades", "How many"),
      value(D::rotation_speed, in_time)
          .as("speed", "Right-handed about the way it blows; below zero, left-handed"),
      value(D::force, in_time)
          .as("thrust", "In place of blades: a disc that puts this force on the air")
          .alternative(),
      value(D::torque, in_time).as("torque", "The moment that the disc puts on the air"),
  });
}

Rule zone() {
  const auto curve = [](Dimension along) {
    return Rule::list(Rule::tuple({not_negative(along), value(D::pressure)}));
  };
  return shape().with({
      value(D::power, in_space_and_time).as("power", "Heat into the air"),
      scalar_values(in_space_and_time).as("sources", "For each scalar, its unit times m3/s"),
      removes(),
      Rule::map(
          {curve(D::flow_rate)
               .or_file()
               .as("curve",
                   "Pairs of flow rate and pressure, or a CSV file with the columns flow_rate and pressure")
               .alternative(),
           Rule::word({"static", "total"})
               .as("pressure",
                   "static is a data sheet's fan static pressure, and total the jump across the disc")
               .by_default("static"),
           value(D::none).between(0.01, 10).as("speed", "Over that of the curve, as in 75 %").by_default("1"),
           value(D::flow_rate, in_time).as("flow_rate", "In place of a curve").alternative(),
           value(D::angle).as("swirl", "Between the axis and the air that leaves").by_default("0 deg"),
           vector(D::none).as("direction", "By default along the cylinder")})
          .as("fan", "Blows the air through the zone"),
      rotor().as("rotor", "A propeller, as forces in the middle of a cylinder"),
      Rule::map({vector(D::none).or_word({"radial"}).as("axis", "The one way in which air can pass"),
                 curve(D::speed).as("curve", "Pairs of face speed and pressure drop"),
                 value(D::none).between(0.01, 1).as(
                     "open_area", "The share of a thin grille or a perforated plate that is open"),
                 not_negative(D::per_area).as("viscous", "Each metre takes mu viscous u").by_default("0"),
                 not_negative(D::per_length)
                     .as("inertial", "Each metre takes rho inertial u^2 / 2")
                     .by_default("0")})
          .as("porous", "Resists the air, as a filter or a hedge does"),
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
      value(D::temperature).as("radiant_temperature", "By default that of the air"),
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

Rule whole_case() {
  return Rule::map({
      Rule::count(1, std::numeric_limits<int>::max())
          .as("version", "Of the case format")
          .by_default(number(case_format_version)),
      text().as("name", "Names the results folder; by default the file's stem"),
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

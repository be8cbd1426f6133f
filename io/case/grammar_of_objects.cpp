// Shapes, and what is made of them: parts, boundaries and zones.
#include "io/case/grammar.hpp"
#include "solver/setup/materials.hpp"
#include "solver/setup/setup.hpp"

namespace lbm::grammar {
namespace {

Rule rotation() {
  return Rule::map(
      {origin().as("center", "A point on the axis"), vector(D::none).as("axis", "The axis").required(),
       value(D::rotation_speed, in_time).as("speed", "Anticlockwise, seen from the axis's tip").required()});
}

Rule emissivity() { return share().as("emissivity", "By default that of the material, or 0.9"); }

Rule material() {
  Options names;
  for (const NamedMaterial& known : known_materials) names.push_back(known.name);
  return Rule::map({positive(D::conductivity).as("conductivity", "Of heat").required(),
                    positive(D::density).as("density", "Steady solids need none"),
                    positive(D::specific_heat).as("specific_heat", "Steady solids need none"),
                    share().as("emissivity", "Of its surface").by_default(number(usual_emissivity))})
      .or_word(names)
      .as("material", "What it conducts and stores heat as");
}

Rule initial_temperature() {
  return value(D::temperature, in_space_at_start).as("initial_temperature", "By default that of the air");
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

}  // namespace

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
      text().as("file", "An STL, OBJ, PLY, STEP, glTF or 3MF file, relative to the case").alternative(),
      text()
          .as("unit",
              "What the file's numbers count in, such as mm; auto is the unit that it states, or else m")
          .by_default("auto"),
      vector(D::none).or_single().as("scale", "One factor or three, about the origin").by_default("1"),
      Rule::map({vector(D::none).as("axis", "The axis").required(),
                 value(D::angle).as("angle", "Anticlockwise, seen from the axis's tip").required(),
                 origin().as("about", "A point on the axis")})
          .as("rotate", "A turn, after the scale"),
      origin().as("translate", "A move, after the turn"),
  });
}

Rule scalar_values(Rule::Varies varies) {
  return Rule::names(value(D::none, varies)).as("scalars", "A value for each scalar, by name");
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
      material(),
      positive(D::length).as("thickness", "Of a sheet that conducts"),
      value(D::power, in_time).as("power", "Heat made evenly in a part that conducts"),
      initial_temperature(),
      emissivity(),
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
      value(D::heat_flux, in_space_and_time).as("heat_flux", "What the surface gives off"),
      power,
      not_negative(D::u_value).as("u_value", "From air to air, both films included"),
      temperature.as("outside_temperature", "Beyond a wall with a u_value or layers"),
      Rule::list(
          Rule::map({positive(D::length).as("thickness", "Of the layer").required(), material().required()}))
          .or_single()
          .as("layers", "From the air outwards. They conduct and store heat"),
      positive(D::u_value).as("outside_coefficient", "Of the film beyond the layers").by_default("25"),
      initial_temperature(),
      emissivity(),
      share().as("transmittance", "The share of the sun that passes, as through a window"),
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

}  // namespace lbm::grammar

# An axial fan that draws air from a room through a duct of 200 mm. Its blades really turn, 3 mm from the duct.
domain: {min: [-0.3, -0.104, -0.104], max: [0.5, 0.104, 0.104], cell_size: 4 mm}
geometry:
  fan: {file: models/axial_fan.stl, unit: mm, spin: {axis: [1, 0, 0], speed: 2400 rpm}}
  duct: {cylinder: {from: [-1, 0, 0], to: [1, 0, 0], radius: 0.2, inner_radius: 0.1}}
zones:
  guard: {box: {min: [-0.2, -1, -1], max: [-0.2, 1, 1]}, porous: {open_area: 0.7}}
boundaries:
  room: {type: opening, at: x_min}
  exit: {type: outlet, at: x_max}
probes:
  before: {box: {min: [-0.122, -1, -1], max: [-0.122, 1, 1]}}
  after: {box: {min: [0.302, -1, -1], max: [0.302, 1, 1]}}
columns:
  total_rise: after.total_pressure - before.total_pressure
  efficiency: "fan.shaft_power > 0 ? room.flow_rate*(after.total_pressure - before.total_pressure)/fan.shaft_power : 0"
time: {end: 0.4, average_from: 0.25}
output:
  planes: {middle: {y: 0}, blades: {x: 0}}
  surfaces: {}

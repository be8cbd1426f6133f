# A Rushton turbine of 93 mm in Wu and Patterson's (1989) tank of water, with four baffles, at Re 28,800.
# Expected: a power number within 15 % of 5.25; 5 to 5.5 is measured, by the thickness of the blades.
fluid: {density: 998, kinematic_viscosity: 1e-6}
domain: {min: [-0.138, -0.138, 0], max: [0.138, 0.138, 0.27], cell_size: 2 mm}
geometry:
  turbine: {file: ../models/rushton.stl, unit: mm, translate: [0, 0, 0.09], spin: {axis: [0, 0, 1], speed: 200 rpm}}
  tank: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 0.3, inner_radius: 0.135}}
  east: &baffle {box: {min: [0.108, 0, -1], max: [0.2, 0, 1]}}
  north: {<<: *baffle, rotate: {axis: [0, 0, 1], angle: 90 deg}}
  west: {<<: *baffle, rotate: {axis: [0, 0, 1], angle: 180 deg}}
  south: {<<: *baffle, rotate: {axis: [0, 0, 1], angle: 270 deg}}
boundaries:
  surface: {type: slip, at: z_max}
columns: {power_number: turbine.shaft_power/(998*(200/60)^3*0.093^5)}
time: {end: 9, average_from: 4.5}

# The IEA Annex 20 room (Nielsen 1990) at Re 5000, with 12 cells across the slot. The measured points are not part of
# the project: see docs/validation.md.
# Expected: at two thirds of the points or more, mean_velocity_x is within 25 % of the measured U, or within 5 % of
# the supply's speed.
fluid: {kinematic_viscosity: 15.3e-6}
domain: {min: [0, 0, 0], max: [8.988, 2.996, 2.996], cells: [162, 54, 54]}
refine:
  slot: {box: {min: [-1, -1, 2.6], max: [2.2, 4, 4]}, cell_size: 14 mm}
  jet: {box: {min: [-1, -1, 2.2], max: [10, 4, 4]}, cell_size: 28 mm}
boundaries:
  supply:
    type: inlet
    at: x_min
    within: {box: {min: [-1, -1, 2.8296], max: [1, 4, 4]}}
    velocity: [0.455, 0, 0]
    turbulence: {intensity: 0.04, length: 17 mm}
  exhaust:
    type: outlet
    at: x_max
    within: {box: {min: [8, -1, -1], max: [10, 4, 0.476]}}
probes:
  measured: {points: room_annex20_points.csv}
time: {end: 20 min, average_from: 7 min}

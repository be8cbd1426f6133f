# A round jet at Re 23,750 from a long pipe of 26.5 mm, two diameters over a plate that is 10 K warmer (Baughn and
# Shimizu 1989). It has 32 cells across the pipe.
# Expected: on each ring, the Nusselt number within 25 % of the measured one, which falls from 140 to 74.
domain: {min: [-0.1325, -0.1325, 0], max: [0.1325, 0.1325, 0.106], cell_size: 6.625 mm}
heat: {reference_temperature: 20 degC}
geometry:
  pipe: {cylinder: {from: [0, 0, 0.053], to: [0, 0, 1], radius: 16.75 mm, inner_radius: 13.25 mm}}
refine:
  jet: {cylinder: {from: [0, 0, 0], to: [0, 0, 1], radius: 24 mm}, cell_size: 0.83 mm}
  plate: {cylinder: {from: [0, 0, 0], to: [0, 0, 0.01], radius: 0.11}, cell_size: 0.83 mm}
boundaries:
  supply:   # the 1/7 law, with a mean of 13.59 m/s
    type: inlet
    at: z_max
    within: {cylinder: {from: [0, 0, 0], to: [0, 0, 1], radius: 13.25 mm}}
    velocity: [0, 0, "-16.64*max(0, 1 - sqrt(x^2 + y^2)/0.01325)^(1/7)"]
    turbulence: {intensity: 0.06, length: 4 mm}
  room: {type: opening, at: [x_min, x_max, y_min, y_max, z_max]}
  ring_0: &warm
    type: wall
    at: z_min
    temperature: 30 degC
    within: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 13.25 mm}}
  ring_1: {<<: *warm, within: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 26.5 mm, inner_radius: 13.25 mm}}}
  ring_2: {<<: *warm, within: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 39.75 mm, inner_radius: 26.5 mm}}}
  ring_3: {<<: *warm, within: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 53 mm, inner_radius: 39.75 mm}}}
  ring_4: {<<: *warm, within: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 79.5 mm, inner_radius: 53 mm}}}
  ring_5: {<<: *warm, within: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 106 mm, inner_radius: 79.5 mm}}}
time: {end: 0.16, average_from: 0.08}

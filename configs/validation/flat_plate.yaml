# Wieghardt's flat plate at 33 m/s, as the floor of a tunnel with periodic sides. Its layer grows to 7 cm, or 14 cells.
# Expected: on each strip, the friction coefficient within 10 % of the measured one, which falls from 0.00345 to 0.00246.
fluid: {kinematic_viscosity: 1.51e-5}
domain: {min: [0, 0, 0], max: [5.2, 0.12, 0.8], cell_size: 4 cm, periodic: [y]}
geometry:   # The plate was tripped. A wire would be smaller than a cell, so three studs stand for it.
  stud: &stud {box: {min: [0.05, 0.015, 0], max: [0.06, 0.025, 0.005]}}
  second: {<<: *stud, translate: [0, 0.04, 0]}
  third: {<<: *stud, translate: [0, 0.08, 0]}
refine:
  layer: {near: z_min, cell_size: 5 mm, distance: 8 cm}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [33, 0, 0], turbulence: {intensity: 0.0025, length: 8 cm}}
  exit: {type: outlet, at: x_max}
  top: {type: slip, at: z_max}
  strip_0: {type: wall, at: z_min, within: {box: {min: [0.29, -1, -1], max: [0.69, 1, 1]}}}
  strip_1: {type: wall, at: z_min, within: {box: {min: [0.89, -1, -1], max: [1.29, 1, 1]}}}
  strip_2: {type: wall, at: z_min, within: {box: {min: [1.79, -1, -1], max: [2.19, 1, 1]}}}
  strip_3: {type: wall, at: z_min, within: {box: {min: [2.69, -1, -1], max: [3.09, 1, 1]}}}
  strip_4: {type: wall, at: z_min, within: {box: {min: [3.59, -1, -1], max: [3.99, 1, 1]}}}
  strip_5: {type: wall, at: z_min, within: {box: {min: [4.49, -1, -1], max: [4.89, 1, 1]}}}
time: {end: 0.36, average_from: 0.22}

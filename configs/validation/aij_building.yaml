# AIJ case A (Meng and Hibi 1998): a 1:1:2 block in a turbulent boundary layer, with 32 cells across it. The measured
# inflow and points are not part of the project: see docs/validation.md.
# Expected: at 85 % of the points or more, mean_velocity_x is within 25 % of the measured U, or within 5 % of
# the speed at roof height, 4.491 m/s.
domain: {min: [-0.48, -0.55, 0], max: [1.2, 0.55, 0.9], cell_size: 10 mm}
geometry:
  building: {box: {min: [-0.04, -0.04, 0], max: [0.04, 0.04, 0.16]}}
refine:
  block: {box: {min: [-0.1, -0.1, 0], max: [0.2, 0.1, 0.22]}, cell_size: 2.5 mm}
  ground: {box: {min: [-0.2, -0.2, 0], max: [0.3, 0.2, 0.03]}, cell_size: 2.5 mm}
  round: {box: {min: [-0.48, -0.25, 0], max: [0.45, 0.25, 0.3]}, cell_size: 5 mm}
boundaries:
  wind:
    type: inlet
    at: x_min
    profile: {table: aij_a_inflow.csv}
    turbulence: {length: 0.1}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
  ground: {type: wall, at: z_min, roughness_length: 1.8e-4}
probes:
  measured: {points: aij_a_points.csv}
time: {end: 5, average_from: 1.5}

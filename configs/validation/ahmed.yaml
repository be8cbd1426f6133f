# The Ahmed body without its stilts at 40 m/s, with 1.2 % blockage. For the other slant, take ahmed_35.stl. Lienhart's
# points are not part of the project: see docs/validation.md.
# Expected: cd 0.27 to 0.33 at 25 degrees. At 35 the air leaves the slant, and cd is less but above 0.23. At both, the
# rms error of mean_velocity_x is under 0.15 of the stream.
domain: {min: [-3.2, -1.92, 0], max: [4.8, 1.92, 2.4], cell_size: 40 mm}
geometry:
  body: {file: ../models/ahmed_25.stl, unit: mm, coefficients: {speed: 40, area: 0.112}}
refine:
  skin: {near: body, cell_size: 1.25 mm}
  tail: {box: {min: [-0.26, -0.24, 0], max: [0.36, 0.24, 0.38]}, cell_size: 2.5 mm}
  wake: {box: {min: [-1.2, -0.32, 0], max: [1, 0.32, 0.48]}, cell_size: 5 mm}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [40, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
probes:
  at_25: {points: ahmed25_points.csv}
  at_35: {points: ahmed35_points.csv}
  over_slant: {point: [-0.103, 0, 0.288]}   # at 35 degrees
time: {end: 0.3, average_from: 0.15}

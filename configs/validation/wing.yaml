# NACA 0012 at Re 6e6, flat, with 800 cells to the chord.
# Expected: cl within 0.05 and cd within 30 % of Ladson's (1988) tripped measurements, at 4.04 degrees 0.4316 and 0.00823.
fluid: {kinematic_viscosity: 8.333e-6}
domain: {min: [-7.68, -0.04, -10.24], max: [10.24, 0.04, 10.24], cell_size: 0.08, periodic: [y]}
geometry:
  wing:
    file: ../models/naca0012.stl
    unit: mm
    rotate: {axis: [0, 1, 0], angle: 4.04 deg}
    coefficients: {speed: 50, area: 0.08}
refine:
  skin: {near: wing, cell_size: 1.25 mm, distance: 3 cm}
  wake: {box: {min: [-0.2, -1, -0.35], max: [2, 1, 0.25]}, cell_size: 5 mm}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [50, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [z_min, z_max]}
time: {end: 0.8, average_from: 0.6}

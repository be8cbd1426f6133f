# A sphere from a CAD file, 0.2 m across, at Re 100, 16 cells per diameter.
# Expected: ball.cd 1.087 (Johnson & Patel 1999) within 4 %; |ball.cs| and |ball.cl| under 0.01.
fluid: {kinematic_viscosity: 2.0e-3}
domain: {min: [-1.2, -1, -1], max: [2.8, 1, 1], cell_size: 12.5 mm}
geometry:
  ball:
    file: ../models/ball.stl
    unit: mm
    coefficients: {speed: 1, area: 0.031416}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_min, z_max]}
initial: {velocity: [1, 0, 0]}
time: {end: 10, ramp: 0}

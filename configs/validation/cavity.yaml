# Lid-driven cube, Re 1000 (Albensoeder & Kuhlmann 2005).
# Expected: least velocity_x on `vertical` -0.28038, and velocity_z on `horizontal` from -0.43502 to 0.24665,
# each within 4 %; mass constant to 1e-5.
fluid: {kinematic_viscosity: 1.0e-3}
domain: {min: [0, 0, 0], max: [1, 1, 1], cells: [64, 64, 64]}
boundaries:
  lid: {type: wall, at: z_max, velocity: [1, 0, 0]}
probes:
  vertical: {line: {from: [0.5, 0.5, 0], to: [0.5, 0.5, 1], points: 129}}
  horizontal: {line: {from: [0, 0.5, 0.5], to: [1, 0.5, 0.5], points: 129}}
time: {end: 50}

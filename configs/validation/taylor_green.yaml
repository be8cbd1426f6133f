# Taylor-Green vortex, Re 1600: transition and decay of turbulence.
# Expected: kinetic_energy within 3.5 % of its initial value (0.125) of the reference at all times;
# with 128^3 cells and half the step, within 1.6 %.
fluid: {density: 1, kinematic_viscosity: 6.25e-4}
domain:
  min: [0, 0, 0]
  max: [6.283185307179586, 6.283185307179586, 6.283185307179586]
  cells: [64, 64, 64]
  periodic: [x, y, z]
initial:
  velocity: ["sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", 0]
  pressure: "(cos(2*x) + cos(2*y))*(cos(2*z) + 2)/16"
time: {end: 20, step: 0.004908738521}
output: {history: {every: 0.25}}

# A smooth pipe at Re 1e5, 40 cells across, driven so that Prandtl's friction factor of 0.0180 gives 1 m/s.
# Expected: 0.0180 / (mean all.velocity_x)^2 within 10 % of 0.0180.
fluid: {kinematic_viscosity: 1.0e-5}
domain:
  min: [0, -0.525, -0.525]
  max: [5.6, 0.525, 0.525]
  cell_size: 2.5 cm
  periodic: [x]
  air_at: [1, 0, 0]
  acceleration: [0.009, 0, 0]
geometry:
  pipe: {cylinder: {from: [-1, 0, 0], to: [7, 0, 0], radius: 0.5}}
initial:
  velocity:
    - 1.22*max(0, 1 - 2*sqrt(y^2 + z^2))^(1/7) + 0.15*sin(14*y)*sin(13*z + pi*x/2.8)
    - 0.1*sin(3*pi*x/2.8 + 9*z)*cos(pi*sqrt(y^2 + z^2))
    - 0.1*sin(2*pi*x/2.8 + 11*y)*cos(pi*sqrt(y^2 + z^2))
probes:
  all: {box: {min: [-1, -1, -1], max: [7, 1, 1]}}
time: {end: 260, average_from: 160}

# The pipe of turbulent_pipe.yaml, along (2, 1, 0). It leaves the periodic box at one corner and comes back at the
# other, so two more pieces of it cut the remaining corners.
# Expected: 0.0180 / |mean all.velocity|^2 within 10 % of 0.0180.
fluid: {kinematic_viscosity: 1.0e-5}
domain:
  min: [0, 0, -0.525]
  max: [5, 2.5, 0.525]
  cell_size: 2.5 cm
  periodic: [x, y]
  air_at: [2.5, 1.25, 0]
  acceleration: [0.00804984, 0.00402492, 0]
geometry:
  middle: &pipe {cylinder: {from: [-2, -1, 0], to: [7, 3.5, 0], radius: 0.58, inner_radius: 0.5}}
  above: {<<: *pipe, translate: [0, 2.5, 0]}
  below: {<<: *pipe, translate: [0, -2.5, 0]}
initial:
  velocity:
    - 0.894 + 0.15*sin(4.8*pi*y - 2.4*pi*x)*sin(13*z + 0.4*pi*x)
    - 0.447 + 0.1*sin(1.2*pi*x + 9*z)
    - 0.1*sin(3.2*pi*y - 0.8*pi*x)*cos(pi*z)
probes:
  all: {box: {min: [-1, -1, -1], max: [7, 4, 1]}}
time: {end: 260, average_from: 160}

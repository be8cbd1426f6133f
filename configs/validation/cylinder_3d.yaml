# Schaefer and Turek (1996), 3D-1Z: steady flow round a cylinder in a square duct, Re 20, 20 cells per diameter.
# Expected: rod.cd 6.18533 (Braack and Richter 2006) within 1.5 %.
fluid: {density: 1, kinematic_viscosity: 1.0e-3}
domain: {min: [0, 0, 0], max: [2.5, 0.41, 0.41], cell_size: 5 mm}
geometry:
  rod:
    cylinder: {from: [0.5, 0.2, -1], to: [0.5, 0.2, 1], radius: 0.05}
    coefficients: {speed: 0.2, area: 0.041}
boundaries:
  feed: {type: inlet, at: x_min, velocity: ["16*0.45*y*z*(0.41-y)*(0.41-z)/0.41^4", 0, 0]}
  drain: {type: outlet, at: x_max}
probes:
  front: {point: [0.45, 0.2, 0.205]}
  back: {point: [0.55, 0.2, 0.205]}
time: {end: 20}

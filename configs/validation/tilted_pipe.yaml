# Creeping flow through a pipe that runs along (6, 3, 2), with its inlet and its outlet on its own ends.
# Expected: Poiseuille's parabola across the middle, with an error that falls with the square of the cell size.
fluid: {density: 1, kinematic_viscosity: 0.1}
domain: {min: [-0.35, -0.35, -0.35], max: [2.8, 1.575, 1.225], cell_size: 0.04375, air_at: [1.2, 0.6, 0.4]}
geometry:
  pipe: {cylinder: {from: [0, 0, 0], to: [2.4, 1.2, 0.8], radius: 0.35}}
boundaries:
  feed:
    type: inlet
    at: pipe
    within: {cylinder: {from: [-0.6, -0.3, -0.2], to: [0, 0, 0], radius: 1}}
    flow_rate: 0.02
  drain:
    type: outlet
    at: pipe
    within: {cylinder: {from: [2.4, 1.2, 0.8], to: [3, 1.5, 1], radius: 1}}
probes:
  across: {line: {from: [1.1, 0.8, 0.4], to: [1.3, 0.4, 0.4], points: 101}}
time: {end: 6}

# The case behind the headline speed: 450^3 cells of real air at 30 m/s, round a flying wing, over a floor.
domain: {min: [0, -2.25, -2.25], max: [4.5, 2.25, 2.25], cells: [450, 450, 450]}
geometry:
  aircraft:
    file: models/flying_wing.stl
    unit: mm
    rotate: {axis: [0, 1, 0], angle: 5 deg}
    translate: [1, 0, 0]
boundaries:
  wind: {type: inlet, at: x_min, velocity: [30, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
time: {steps: 6000}
output: {history: {every: 100 steps}, snapshots: none, checkpoints: none}

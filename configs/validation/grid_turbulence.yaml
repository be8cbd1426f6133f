# A uniform stream with 10 % of turbulence.
# Expected: five length scales downstream, the rms of each component is within a fifth of that.
domain: {min: [0, 0, 0], max: [1, 0.64, 0.64], cell_size: 2 cm}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [5, 0, 0], turbulence: {intensity: 0.1, length: 0.1}}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_min, z_max]}
probes:
  across: {line: {from: [0.5, 0.15, 0.15], to: [0.5, 0.49, 0.49], points: 18}}
time: {end: 2.5, average_from: 0.5}

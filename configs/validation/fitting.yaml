# A square duct of 20 cells with air at 7.5 m/s, so at Re 1e5, and a mitred bend. Expected: a loss coefficient of 1.2
# within 15 % (Idelchik, diagram 6-7). scripts/validate puts a sudden expansion and an orifice in its place.
domain: {min: [0, 0, 0], max: [0.8, 1.8, 0.2], cell_size: 1 cm}
geometry:
  fitting: {box: {min: [-1, 0.2, -1], max: [0.6, 2, 1]}}
boundaries:
  supply: {type: inlet, at: x_min, flow_rate: 0.3}
  exit: {type: outlet, at: y_max}
probes:
  before: {box: {min: [0.3, 0, 0], max: [0.3, 0.2, 0.2]}}
  after: {box: {min: [0.6, 1.7, 0], max: [0.8, 1.7, 0.2]}}
columns:
  # Less the friction of as long a straight duct, with a friction factor of 0.018.
  loss: (before.pressure - after.pressure)/(0.602*7.5^2) - 0.018*9
time: {end: 1.1, average_from: 0.6}
output: {snapshots: none}

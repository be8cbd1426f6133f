# A room of 7.5 million cells with heat and one scalar, for timing them.
domain: {min: [0, 0, 0], max: [5, 4, 3], cell_size: 2 cm}
heat: {}
scalars: {co2: {}}
geometry:
  desk: {box: {min: [1.5, 0.4, 0.72], max: [3.1, 1.2, 0.75]}}
  computer: {box: {min: [1.6, 0.5, 0], max: [2, 0.9, 0.5]}}
boundaries:
  supply:
    type: inlet
    at: x_min
    within: {box: {min: [-1, 1.6, 2.5], max: [1, 2.4, 2.8]}}
    flow_rate: 500 m3/h
    temperature: 18 degC
    scalars: {co2: 420}
  exhaust: {type: outlet, at: z_max, within: {box: {min: [4.2, 1.7, 2], max: [4.8, 2.3, 4]}}}
  electronics: {type: wall, at: computer, power: 225 W}
  window: {type: wall, at: y_max, temperature: 24 degC}
zones:
  person: {box: {min: [2.1, 1.4, 0.4], max: [2.5, 1.7, 1.3]}, power: 75 W, sources: {co2: 5}}
initial: {scalars: {co2: 420}}
time: {steps: 6000}
output: {history: {every: 100 steps}, snapshots: none, checkpoints: none}

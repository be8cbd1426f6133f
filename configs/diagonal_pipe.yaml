# A pipe 60 cells across, from corner to corner of 500 x 400 x 300 cells, for timing a grid that is 3 % air.
domain: {min: [0, 0, 0], max: [5, 4, 3], cell_size: 1 cm, air_at: [2.5, 2, 1.5]}
geometry:
  pipe: {cylinder: {from: [0.25, 0.26, 0.3], to: [4.75, 3.74, 2.7], radius: 0.3}}
boundaries:
  feed:
    type: inlet
    at: pipe
    within: {cylinder: {from: [-0.2, -0.088, 0.06], to: [0.25, 0.26, 0.3], radius: 1}}
    flow_rate: 1.4
  drain:
    type: outlet
    at: pipe
    within: {cylinder: {from: [4.75, 3.74, 2.7], to: [5.2, 4.088, 2.94], radius: 1}}
time: {steps: 6000}
output: {history: {every: 100 steps}, snapshots: none, checkpoints: none}

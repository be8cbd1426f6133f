# A room that the afternoon sun has warmed. Its air conditioner starts, and a thermostat then holds it at 25 degC.
# The cells are coarse, so that a laptop can run it. On a GPU, add --set domain.cell_size=4cm
domain: {min: [0, 0, 0], max: [4.8, 3.6, 2.8], cell_size: 10 cm}
heat:
  reference_temperature: 25 degC
  sun: {direction: [-1, 0.3, -0.9], irradiance: 700}   # this switches the radiation on
comfort: {clothing: 0.5}
controls:
  cooling: {sensor: room.temperature, on_above: 25.5 degC, off_below: 24.5 degC}
geometry:
  unit: {box: {min: [0, 1.3, 2.2], max: [0.3, 2.3, 2.5]}}
  table: {box: {min: [2.6, 1.2, 0.74], max: [3.6, 2.6, 0.74]}, material: wood, thickness: 25 mm}
boundaries:
  intake:
    type: outlet
    at: unit
    within: {box: {min: [0.02, 1.32, 2.49], max: [0.28, 2.28, 2.51]}}
    flow_rate: 500 m3/h
  louvre:
    type: inlet
    at: unit
    within: {box: {min: [0.29, 1.32, 2.2], max: [0.31, 2.28, 2.3]}}
    direction: [1, 0, 0.1]
    recirculates: intake
    power: -2000*cooling
  window:
    type: wall
    at: x_max
    within: {box: {min: [4, 0.6, 0.9], max: [5, 3, 2.3]}}
    u_value: 2.8
    outside_temperature: 33 degC
    transmittance: 0.6
  facade:
    type: wall
    at: x_max
    layers:
      - {thickness: 15 mm, material: plaster}
      - {thickness: 18 cm, material: brick}
      - {thickness: 10 cm, material: mineral_wool}
    outside_temperature: 33 degC
  partitions:                     # with no outside temperature, layers only store heat
    type: wall
    at: [x_min, y_min, y_max, z_max]
    layers: {thickness: 12.5 mm, material: plasterboard}
  floor:
    type: wall
    at: z_min
    layers: [{thickness: 1 cm, material: wood}, {thickness: 10 cm, material: concrete}]
probes:
  room: {box: {min: [0.6, 0.6, 0.1], max: [4.2, 3, 1.8]}}
  by_the_window: {box: {min: [3.9, 1.6, 0.8], max: [4.3, 2, 1.3]}}   # summary.json gives their comfort, under `mean`
  at_the_back: {box: {min: [0.9, 1.6, 0.8], max: [1.3, 2, 1.3]}}
initial: {temperature: 28 degC}   # of the air, the walls and the table
time: {end: 8 min, average_from: 4 min}
output:
  planes: {middle: {y: 1.8, every: 10 s}}
  surfaces: {}

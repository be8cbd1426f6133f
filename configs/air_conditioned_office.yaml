# An office on a summer day: two people, a sunlit window, a little fresh air, and a split air conditioner.
# The cells are coarse, so that a laptop can run it. On a GPU, add
#   --set domain.cell_size=4cm --set "time={end: 60 min, average_from: 30 min}"
domain: {min: [0, 0, 0], max: [4.8, 3.6, 2.8], cell_size: 10 cm}
heat: {reference_temperature: 24 degC}
scalars:
  co2: {}                         # ppm
  age: {age_of_air: true}
comfort: {clothing: 0.6, metabolism: 1.2, humidity: 50 %, radiant_temperature: 25 degC}
geometry:
  unit: {box: {min: [0, 1.3, 2.2], max: [0.3, 2.3, 2.5]}}
  desk: {box: {min: [2.2, 0.9, 0.71], max: [3, 2.7, 0.74]}}
  computer: {box: {min: [2.4, 1.7, 0], max: [2.8, 1.9, 0.4]}}
boundaries:
  intake:                         # the air conditioner draws at its top ...
    type: outlet
    at: unit
    within: {box: {min: [0.02, 1.32, 2.49], max: [0.28, 2.28, 2.51]}}
    flow_rate: 420 m3/h
  louvre:                         # ... and blows the same air, cooled, from its front
    type: inlet
    at: unit
    within: {box: {min: [0.29, 1.32, 2.2], max: [0.31, 2.28, 2.3]}}
    direction: [1, 0, 0.2]
    recirculates: intake
    power: -640 W
  vent:
    type: inlet
    at: z_max
    within: {box: {min: [3.8, 0.4, 2], max: [4.1, 0.7, 3]}}
    flow_rate: 100 m3/h
    scalars: {co2: 420}
  door_grille: {type: outlet, at: y_max, within: {box: {min: [0.6, 3, 0.1], max: [1.2, 4, 0.4]}}}
  window:
    type: wall
    at: x_max
    within: {box: {min: [4, 0.6, 0.9], max: [5, 3, 2.3]}}
    u_value: 2.8
    outside_temperature: 33 degC
  sunlit_floor: {type: wall, at: z_min, within: {box: {min: [3.4, 0.6, -1], max: [4.4, 3, 1]}}, heat_flux: 110 W/m2}
  electronics: {type: wall, at: computer, power: 140 W}
zones:                            # a person breathes out 5e-6 m3/s of CO2, which is 5 ppm m3/s
  left_seat: {box: {min: [1.7, 1.1, 0.4], max: [2.1, 1.5, 1.3]}, power: 75 W, sources: {co2: 5}}
  right_seat: {box: {min: [3.1, 2.1, 0.4], max: [3.5, 2.5, 1.3]}, power: 75 W, sources: {co2: 5}}
probes:
  occupied: {box: {min: [0.6, 0.6, 0.1], max: [4.2, 3, 1.8]}}   # summary.json gives its comfort, under `mean`
  ankle_to_ceiling: {line: {from: [1.9, 2, 0.1], to: [1.9, 2, 2.7], points: 14}}
initial: {scalars: {co2: 780, age: 1700}}   # about what they settle to, which saves hours
time: {end: 4 min, average_from: 2 min}
output:
  planes: {middle: {y: 1.8, every: 10 s}}

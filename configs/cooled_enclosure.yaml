# A sheet-steel box of electronics. A fan draws air through it, over a heat sink on a chip and past a hot regulator.
# `chip.max_temperature` is the answer. The cells are coarse, so that a laptop can run it. On a GPU, add
#   --set domain.cell_size=1.25mm
domain: {min: [0, 0, 0], max: [0.2, 0.12, 0.05], cell_size: 2.5 mm}
heat: {reference_temperature: 25 degC, radiation: true, solids: steady}
geometry:
  board: {box: {min: [0.02, 0.01, 0.005], max: [0.17, 0.11, 0.0066]}, material: {conductivity: 15}}   # with its copper
  chip: {box: {min: [0.065, 0.045, 0.0066], max: [0.095, 0.075, 0.0095]}, material: silicon, power: 25 W}
  pad: {box: {min: [0.065, 0.045, 0.0095], max: [0.095, 0.075, 0.01]}, material: {conductivity: 3}}
  sink: {file: models/heat_sink.stl, unit: mm, translate: [0.08, 0.06, 0.01], material: anodised_aluminium}
  regulator: {box: {min: [0.135, 0.02, 0.0066], max: [0.155, 0.035, 0.0166]}, material: copper, power: 2 W}
boundaries:
  grille:
    type: opening
    at: x_min
    within: {box: {min: [-1, 0.02, 0.01], max: [1, 0.1, 0.045]}}
  fan:
    type: outlet
    at: x_max
    within: {cylinder: {from: [0.1, 0.06, 0.025], to: [0.3, 0.06, 0.025], radius: 0.02}}
    flow_rate: 12 m3/h
  casing:
    type: wall
    at: [x_min, x_max, y_min, y_max, z_min, z_max]
    layers: {thickness: 1 mm, material: steel}
    outside_temperature: 25 degC
    outside_coefficient: 8
time: {end: 2, average_from: 1}
output:
  planes: {middle: {y: 0.06}, fins: {z: 0.025}}
  surfaces: {}

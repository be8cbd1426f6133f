# The Ahmed body with a slant of 25 degrees, over a fixed floor at 60 m/s. Ahmed, Ramm and Faltin (1984) measured
# a drag coefficient of 0.285. The cells are coarse, so that a laptop can run it. On a GPU, add
#   --set domain.cell_size=5mm
domain: {min: [-2.4, -1, 0], max: [2.4, 1, 1.2], cell_size: 25 mm}
geometry:
  body:
    file: models/ahmed_body.stl
    unit: mm
    coefficients: {speed: 60, area: 0.112}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [60, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
time: {end: 0.25, average_from: 0.12}
output:
  planes: {middle: {y: 0}}
  surfaces: {}

# How does a car's drag change with its ride height, and how far can the grid be trusted?  lbm study configs/car_study.yaml
# Nine runs: a minute and a half on an H200. On a CPU, for a first look, add  --set refine.auto.cell_size=5cm
parameters: {lift: 0 mm, speed: 100 km/h}
study:
  vary: {parameters.lift: [-40 mm, 0 mm, 40 mm]}
  grids: 3
domain: {min: [-4.8, -3.6, 0], max: [14.4, 3.6, 4.8], cell_size: 20 cm}
refine: {auto: {cell_size: 12.5 mm}}
geometry:
  car:
    file: models/car.stl
    unit: mm
    translate: [0, 0, lift - 0.04]   # its tyres stand in the road at every height
    coefficients: {speed: speed, area: 2.05}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [speed, 0, 0]}
  exit: {type: outlet, at: x_max}
  road: {type: wall, at: z_min, velocity: [speed, 0, 0]}
  sides: {type: slip, at: [y_min, y_max, z_max]}
time: {end: 1.4, average_from: 0.6}
output: {snapshots: none}

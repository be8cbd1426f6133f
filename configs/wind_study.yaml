# Where can people sit round a tower?  lbm study configs/wind_study.yaml
# It runs the eight directions of its wind rose. The cells are coarse; on a GPU, add  --set domain.cell_size=1.5
study:
  wind_comfort: {rose: wind_rose.csv, plane: street, standard: lawson}
domain:
  origin: [500, 800, 0]           # the middle of the site; min and max count from here, with x downwind
  min: [-150, -150, 0]
  max: [270, 150, 150]
  cell_size: 3
geometry:
  tower: {box: {min: [488, 788, 0], max: [512, 812, 60]}}
  west: {box: {min: [440, 770, 0], max: [464, 830, 18]}}
  east: {box: {min: [536, 770, 0], max: [560, 830, 18]}}
  south: {box: {min: [470, 740, 0], max: [530, 758, 15]}}
boundaries:
  wind:
    type: inlet
    at: x_min
    profile: {log: {speed: 5, height: 10, roughness_length: 0.3}}
    turbulence: {intensity: 0.15, length: 40}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
  ground: {type: wall, at: z_min, roughness_length: 0.3}
time: {end: 4 min, average_from: 90 s}
output:
  snapshots: none
  planes: {street: {above: z_min, height: 1.5}}

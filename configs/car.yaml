# A car from an STL file in a wind tunnel with a moving road, at 100 km/h.
# The cells are coarse, so that it takes under two minutes on two CPU cores: the picture is right, but do not
# trust the drag. On a GPU, add  --set refine.auto.cell_size=7mm
domain:
  min: [-3, -2.8, 0]              # metres; z is up
  max: [9.8, 2.8, 3.6]
  cell_size: 20 cm                # of the largest cells
refine:
  auto: {cell_size: 5 cm}         # of the smallest, which lbm lays round the car
geometry:
  car:
    file: models/car.stl
    unit: mm
    coefficients: {speed: 100 km/h, area: 2.05}   # adds car.cd, car.cs and car.cl to history.csv
boundaries:
  wind: {type: inlet, at: x_min, velocity: [100 km/h, 0, 0]}
  exit: {type: outlet, at: x_max}
  road: {type: wall, at: z_min, velocity: [100 km/h, 0, 0]}
  sides: {type: slip, at: [y_min, y_max, z_max]}
probes:
  nose: {point: [-0.05, 0, 0.5]}
  wake: {line: {from: [5.5, 0, 0], to: [5.5, 0, 3], points: 31}}
time: {end: 0.8 s}
output:
  snapshots: {every: 0.1 s}
  surfaces: {}                    # pressure and friction on the car

# yaml-language-server: $schema=case.schema.json
# Wind round buildings: speeds at pedestrian level, and loads. Bare numbers are SI; x is east, y north, z up.
# The cells are coarse, so that a laptop takes about a minute. For figures, take 32 of the smallest across a building.
name: building                    # the results go to results/building

domain:
  origin: [0, 0, 0]               # the middle of the site, on the ground; map coordinates are fine
  wind_from: 270 deg              # the domain turns about the origin; try  --set "domain.wind_from=225 deg"
  min: [-90, -90, 0]              # from the origin, with x downwind. Leave three building heights ahead,
  max: [180, 90, 100]             #   beside and above, and six behind
  cell_size: 5 m                  # of the largest cells

refine:
  auto: {cell_size: 1.25 m}       # of the smallest, which lbm lays round the buildings. Or a count, as in  cells: 20e6

geometry:                         # these stay where they are as the wind turns
  tower: {box: {min: [-10, -10, 0], max: [10, 10, 30]}}
  annex: {box: {min: [-10, 20, 0], max: [20, 35, 10]}}
  # site: {file: site.obj, unit: m}   # STL, OBJ, PLY, STEP, glTF or 3MF
  # If it has y up, add  rotate: {axis: [1, 0, 0], angle: 90 deg}

boundaries:
  wind:
    type: inlet
    at: x_min                     # always the upwind face
    profile:
      log: {speed: 5 m/s, height: 10 m, roughness_length: 0.1 m}   # 0.03 open country, 0.3 suburbs
    turbulence: {intensity: 15 %, length: 25 m}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
  ground: {type: wall, at: z_min, roughness_length: 0.1 m}         # the same as the profile's

probes:
  passage: {point: [0, 15, 1.5]}

time:
  end: 2 min                      # gusts need ten minutes or more for narrow error bars
  average_from: 50 s              # once the air has passed through the domain

output:
  planes:
    street: {above: z_min, height: 1.5}   # or above a part, such as the terrain
  surfaces: {}                    # mean and peak pressures on the buildings, for ParaView

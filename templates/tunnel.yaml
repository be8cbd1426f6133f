# yaml-language-server: $schema=case.schema.json
# A body in a wind tunnel, with its drag and lift. Bare numbers are SI, and z is up.
# The cells are coarse, so that a laptop takes about a minute. Halve the cell_size of `refine` until the figures
# settle; each halving takes about 10 times as long.
name: tunnel                      # the results go to results/tunnel

domain:                           # leave two body lengths ahead and four behind, and block under 5 % of the section
  min: [-1.6, -1.2, 0]
  max: [3.6, 1.2, 1.6]
  cell_size: 10 cm                # of the largest cells

refine:
  auto: {cell_size: 2.5 cm}       # of the smallest, which lbm lays round the body. Or a count, as in  cells: 20e6

geometry:
  body:
    box: {min: [0, -0.2, 0.08], max: [0.8, 0.2, 0.4]}
    # For your own model, put these in place of the box. `lbm check` gives its size and place.
    # file: body.stl              # STL, OBJ, PLY, STEP, glTF or 3MF
    # unit: mm                    # STEP, glTF and 3MF have their own
    # rotate: {axis: [0, 0, 1], angle: 180 deg}   # the wind blows along +x
    # translate: [0, 0, 0]
    coefficients: {speed: 72 km/h, area: 0.128}   # the wind and the frontal area; adds body.cd, body.cs and body.cl

boundaries:                       # whatever is not named here is a resting wall
  wind: {type: inlet, at: x_min, velocity: [72 km/h, 0, 0]}
  exit: {type: outlet, at: x_max}
  road: {type: wall, at: z_min, velocity: [72 km/h, 0, 0]}   # for a body in flight, let z_min slip too
  sides: {type: slip, at: [y_min, y_max, z_max]}

probes:
  wake: {line: {from: [1.6, 0, 0], to: [1.6, 0, 1], points: 26}}   # writes probes/wake.csv

time:
  end: 0.7 s                      # the air should pass through the domain two or three times
  average_from: 0.3 s             # means, with error bars

output:
  surfaces: {}                    # pressure and friction on the body, for ParaView
  # snapshots: {every: 20 ms}     # for a film; by default there is one, at the end

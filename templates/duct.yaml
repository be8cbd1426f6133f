# yaml-language-server: $schema=case.schema.json
# A fan that drives air through a filter and past a baffle: the flow rate, and where the pressure goes.
# Bare numbers are SI, and z is up. The cells are coarse, so that a laptop takes under a minute. For figures, take
# ten cells or more across the narrowest passage.
name: duct                        # the results go to results/duct

domain:                           # its faces are the duct's walls
  min: [0, 0, 0]
  max: [1.2, 0.2, 0.2]
  cell_size: 2 cm                 # of the largest cells
  # air_at: [0.1, 0.1, 0.1]       # if your file is the housing, or the volume of its air: a point of that air

refine:
  auto: {cell_size: 1 cm}         # of the smallest, which lbm lays at edges, gaps and fans. Or a count, as in  cells: 5e6

geometry:
  baffle: {box: {min: [0.7, 0, 0], max: [0.7, 0.2, 0.08]}}   # with no thickness, a sheet
  # housing: {file: housing.stl, unit: mm}                   # STL, OBJ, PLY, STEP, glTF or 3MF

scalars:
  dust: {}                        # in your own unit; here a share of the room's

boundaries:
  intake: {type: opening, at: x_min, scalars: {dust: 1}}     # still air outside
  exit: {type: outlet, at: x_max}
  # For a set flow, drop the fan and make the intake  {type: inlet, at: x_min, flow_rate: 250 m3/h}

zones:
  blower:
    box: {min: [0.2, 0, 0], max: [0.24, 0.2, 0.2]}           # or a cylinder, which blows from `from` to `to`
    fan:
      direction: [1, 0, 0]
      curve: [[0, 90 Pa], [200 m3/h, 70 Pa], [450 m3/h, 0 Pa]]   # from the data sheet: flow rate, static rise
  filter:
    box: {min: [0.45, 0, 0], max: [0.48, 0.2, 0.2]}
    porous: {axis: [1, 0, 0], curve: [[1 m/s, 20 Pa], [2 m/s, 50 Pa]]}   # face speed, pressure drop
    removes: {dust: 90 %}

time: {end: 2 s, average_from: 1.2 s}

output:
  planes:
    middle: {y: 0.1}

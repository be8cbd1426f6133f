# yaml-language-server: $schema=case.schema.json
# A ventilated room with heat, CO2 and comfort. Bare numbers are SI, and z is up.
# The cells are coarse and the run is short, so that a laptop takes about a minute. For figures, take a quarter of
# both cell sizes, and run for three air changes (volume over flow rate) before averaging.
name: room                        # the results go to results/room

domain:                           # its faces are the walls, the floor and the ceiling
  min: [0, 0, 0]
  max: [4, 3, 2.6]
  cell_size: 20 cm                # of the largest cells
  # air_at: [2, 1.5, 2]           # if your file is the room itself: a point of its air

refine:
  auto: {cell_size: 10 cm}        # of the smallest, which lbm lays at vents, jets and edges. Or a count, as in  cells: 5e6

geometry:
  desk: {box: {min: [2.2, 0.8, 0.7], max: [3, 2.2, 0.74]}}   # parts may be thinner than a cell
  # furniture: {file: furniture.stl, unit: mm}               # STL, OBJ, PLY, STEP, glTF or 3MF

heat: {reference_temperature: 22 degC}   # switches temperature and buoyancy on
scalars:
  co2: {}                         # in your own unit; here ppm
comfort: {clothing: 0.7, metabolism: 1.2, humidity: 50 %}

boundaries:                       # whatever is not named here is an insulated wall
  supply:
    type: inlet
    at: x_min                     # a face, a part, or a named solid of a file, as in  furniture/grille
    within: {box: {min: [-0.1, 1.2, 2.2], max: [0.1, 1.8, 2.4]}}   # only so much of it
    flow_rate: 300 m3/h
    temperature: 19 degC
    scalars: {co2: 420}
  exhaust:
    type: outlet
    at: x_max
    within: {box: {min: [3.9, 0.3, 0.1], max: [4.1, 0.9, 0.5]}}
  window:
    type: wall
    at: y_max
    within: {box: {min: [1, 2.9, 0.9], max: [3, 3.1, 2.1]}}
    u_value: 2.8                  # or one of  temperature, heat_flux, power
    outside_temperature: 32 degC

zones:                            # air passes through these
  person:
    box: {min: [1.6, 1.3, 0.3], max: [2, 1.7, 1.3]}
    power: 100 W
    sources: {co2: 5}             # ppm times m3/s

probes:
  occupied: {box: {min: [0.5, 0.5, 0.1], max: [3.5, 2.5, 1.8]}}   # means, draught rate, PMV and PPD

initial: {temperature: 21 degC, scalars: {co2: 480}}   # a good guess saves time
time: {end: 4 min, average_from: 2 min}

output:
  planes:                         # cuts, for the report and for ParaView
    seated: {z: 1.1}
    jet: {y: 1.5, every: 10 s}

# An air purifier: a fan draws air inwards through a drum of filter paper and blows it out at the top.
# The fan's curve and the filter's decide the flow; `blower.flow_rate` times the share removed is the clean-air
# delivery rate. The cells are coarse, so that a laptop can run it. On a GPU, add
#   --set domain.cell_size=5mm
domain: {min: [-0.3, -0.3, 0], max: [0.3, 0.3, 0.9], cell_size: 1.25 cm}
scalars:
  dust: {}                        # as a share of the room's
geometry:
  base: {cylinder: {from: [0, 0, 0], to: [0, 0, 0.05], radius: 0.14}}
  casing: {cylinder: {from: [0, 0, 0.3], to: [0, 0, 0.5], radius: 0.14, inner_radius: 0.09}}
boundaries:
  room: {type: opening, at: [x_min, x_max, y_min, y_max], scalars: {dust: 1}}
  above: {type: opening, at: z_max, scalars: {dust: 1}}
zones:
  filter:
    cylinder: {from: [0, 0, 0.05], to: [0, 0, 0.3], radius: 0.13, inner_radius: 0.1}
    porous: {axis: radial, curve: [[0.2, 14], [0.4, 30], [0.6, 48]]}   # face speed, pressure drop
    removes: {dust: 99.5 %}
  blower:
    cylinder: {from: [0, 0, 0.36], to: [0, 0, 0.4], radius: 0.09}
    fan: {curve: [[0, 90], [150 m3/h, 72], [300 m3/h, 40], [420 m3/h, 0]], swirl: 15 deg}
probes:
  mouth: {cylinder: {from: [0, 0, 0.47], to: [0, 0, 0.49], radius: 0.09}}
initial: {scalars: {dust: 1}}
time: {end: 1.6 s, average_from: 1 s}
output:
  planes: {middle: {y: 0, every: 0.1 s}}

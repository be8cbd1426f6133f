# A centrifugal blower: an impeller of 160 mm with blades that curve backwards, in a volute. It draws air from a room,
# down through the hole in its front.
domain: {min: [-0.14, -0.155, 0], max: [0.25, 0.125, 0.09], cell_size: 2.5 mm}
geometry:
  impeller: {file: models/impeller.stl, unit: mm, spin: {axis: [0, 0, 1], speed: 2800 rpm}}
  volute: {file: models/volute.stl, unit: mm}
  front: {cylinder: {from: [0, 0, 0.05], to: [0, 0, 0.2], radius: 0.4, inner_radius: 0.05}}
boundaries:
  room: {type: opening, at: z_max}
  exit: {type: outlet, at: x_max}
time: {end: 0.15, average_from: 0.08}
output:
  planes: {blades: {z: 0.025}}
  surfaces: {}

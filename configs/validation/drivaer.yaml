# The DrivAer fastback at full size, with turning wheels, a moving road and 1.4 % blockage. Its model is not part of the
# project: see docs/validation.md.
# Expected: cd 0.23 to 0.30.
domain: {min: [-12.8, -7.68, 0], max: [25.6, 7.68, 10.24], cell_size: 16 cm}
geometry:
  body: {file: drivaer/body.obj.gz, coefficients: &on_area {speed: 30, area: 2.154}}
  front: {file: drivaer/frontWheels.obj.gz, coefficients: *on_area}
  rear: {file: drivaer/rearWheels.obj.gz, coefficients: *on_area}
refine:
  skin: {near: [body, front, rear], cell_size: 5 mm}
  wake: {box: {min: [-1, -1.12, 0], max: [5.5, 1.12, 1.5]}, cell_size: 1 cm}
  far_wake: {box: {min: [-1.6, -1.6, 0], max: [9, 1.6, 2]}, cell_size: 2 cm}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [30, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
  road: {type: wall, at: z_min, velocity: [30, 0, 0]}
  front: {type: wall, at: front, rotation: {center: [0, 0, 0.318], axis: [0, -1, 0], speed: 94.34 rad/s}}
  rear: {type: wall, at: rear, rotation: {center: [2.786, 0, 0.318], axis: [0, -1, 0], speed: 94.34 rad/s}}
columns: {cd: body.cd + front.cd + rear.cd}
time: {end: 1.4, average_from: 0.8}

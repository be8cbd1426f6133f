# Wind over empty rough ground, as it comes to a site 150 m downstream.
# Expected: mean_velocity_x on `site` within 5 % of the inlet's profile above the second cell.
domain: {min: [0, -60, 0], max: [260, 60, 100], cell_size: 2}
boundaries:
  wind:
    type: inlet
    at: x_min
    profile: {log: {speed: 5, height: 10, roughness_length: 0.1}}
    turbulence: {intensity: 0.15, length: 20}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
  ground: {type: wall, at: z_min, roughness_length: 0.1}
probes:
  site: {line: {from: [150, 0, 1], to: [150, 0, 99], points: 50}}
time: {end: 25 min, average_from: 2 min}

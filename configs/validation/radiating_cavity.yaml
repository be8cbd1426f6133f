# Differentially heated square cavity with grey walls, Ra 1e6, Pr 0.71 (Wang, Xin and Le Quere 2006).
# Expected on the hot wall, over k dT depth with k = 0.025863 W/(m K): heat_flow 7.815, and radiation -11.265.
fluid: {expansion: 3.6155e-3}
domain: {min: [0, 0, 0], max: [0.097, 0.0007578125, 0.097], cells: [128, 1, 128], periodic: [y]}
heat: {reference_temperature: 293.5 K, radiation: true}
boundaries:
  hot: {type: wall, at: x_min, temperature: 298.5 K, emissivity: 0.8}
  cold: {type: wall, at: x_max, temperature: 288.5 K, emissivity: 0.8}
  lids: {type: wall, at: [z_min, z_max], emissivity: 0.8}
time: {end: 80}

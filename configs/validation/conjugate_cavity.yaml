# A square cavity that is heated through a wall a fifth as thick, Gr 1e5, Pr 0.71 (Kaminski and Prakash 1986).
# Expected: Nu = -cold.heat_flow / (k dT depth) = 3.42, with k = 0.025863 W/(m K) and a wall that conducts five times that.
fluid: {expansion: 3.6606e-3}
domain: {min: [-0.008125, 0, 0], max: [0.04, 0.000625, 0.04], cell_size: 0.625 mm, periodic: [y]}
heat: {solids: steady}
geometry:
  slab: {box: {min: [-0.008, -1, 0], max: [0, 1, 0.04]}, material: {conductivity: 0.129315}}
boundaries:
  hot: {type: wall, at: slab, within: {box: {min: [-1, -2, -1], max: [-0.008, 2, 1]}}, temperature: 25 degC}
  cold: {type: wall, at: x_max, temperature: 15 degC}
time: {end: 60}

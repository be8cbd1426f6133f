# Schaefer and Turek (1996), 2D-2: vortices shed from a cylinder in a channel, Re 100, 40 cells per diameter.
# Expected: peak rod.cd 3.2274 and Strouhal number 0.30184 within 2 %, peak lift, rod.cs, 0.9866 within 4 %.
fluid: {density: 1, kinematic_viscosity: 1.0e-3}
domain: {min: [0, 0, 0], max: [2.2, 0.41, 0.0025], cell_size: 2.5 mm, periodic: [z]}
geometry:
  rod:
    cylinder: {from: [0.2, 0.2, -1], to: [0.2, 0.2, 1], radius: 0.05}
    coefficients: {speed: 1, area: 2.5e-4}
boundaries:
  feed: {type: inlet, at: x_min, velocity: ["4*1.5*y*(0.41-y)/0.41^2", 0, 0]}
  drain: {type: outlet, at: x_max}
time: {end: 12}
output: {history: {every: 2 ms}}

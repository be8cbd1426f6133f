# A square cylinder at Re 21,400 with 7 % blockage. Lyn, Einav, Rodi and Park (1995) measured cd 2.1 and a Strouhal
# number of 0.132.
# Expected: cd 2.0 to 2.25, and the Strouhal number within 5 %.
fluid: {kinematic_viscosity: 4.673e-5}
domain: {min: [-7, -1.6, -7], max: [15, 1.6, 7], cell_size: 0.1, periodic: [y]}
geometry:
  bar: {box: {min: [-0.5, -3, -0.5], max: [0.5, 3, 0.5]}, coefficients: {speed: 1, area: 3.2}}
refine:
  skin: {near: bar, cell_size: 0.0125, distance: 0.25}
  wake: {box: {min: [-1, -3, -1.3], max: [3.5, 3, 1.3]}, cell_size: 0.025}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [z_min, z_max]}
initial: {velocity: [1, "0.1*sin(2*x+3*z)*cos(pi*y/1.6)*exp(-x*x-z*z)", "0.3*exp(-(x-1.5)^2-z*z)"]}
time: {end: 130, average_from: 50}

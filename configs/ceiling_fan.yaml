# A ceiling fan of 1.2 m in a closed room with a table. Its three blades are actuator lines: flat plates at 12 degrees.
domain: {min: [-2, -2, 0], max: [2, 2, 2.8], cell_size: 10 cm}
geometry:
  table: {box: {min: [0.3, -0.5, 0.72], max: [1.5, 0.5, 0.75]}}
  motor: {cylinder: {from: [0, 0, 2.3], to: [0, 0, 2.9], radius: 0.1}}
zones:
  fan:
    cylinder: {from: [0, 0, 2.41], to: [0, 0, 2.39], radius: 0.6}   # it blows down
    rotor:
      speed: 200 rpm
      blades: 3
      sections: [[15 cm, 10 cm, 12 deg], [60 cm, 13 cm, 12 deg]]   # radius, chord, twist
      polar: [[-8 deg, -0.75, 0.1], [0 deg, 0, 0.015], [8 deg, 0.75, 0.1]]   # angle, cl, cd
refine:
  jet: {cylinder: {from: [0, 0, 1.4], to: [0, 0, 2.8], radius: 0.8}, cell_size: 5 cm}
probes:
  below: {cylinder: {from: [0, 0, 1.8], to: [0, 0, 1.7], radius: 0.6}}
  seated: {box: {min: [-1.5, -1.5, 0.1], max: [1.5, 1.5, 1.1]}}
time: {end: 30, average_from: 15}
output:
  planes: {middle: {y: 0}, blades: {z: 2.35}}

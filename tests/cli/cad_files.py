"""Writes small STEP, glTF and 3MF files, entity by entity, so that no library checks its own output."""

import base64
import io
import itertools
import json
import struct
import zipfile

import numpy as np

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
CUBE = list(itertools.product((0, 1), repeat=3))
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = [triangle for a, b, c, d in QUADS for triangle in ((a, b, c), (a, c, d))]


class Step:
    """A product is its definition, its shape's representation, and the frame of that."""

    def __init__(self):
        self.lines = []
        self.application = self.add("APPLICATION_CONTEXT('design')")

    def add(self, entity):
        self.lines.append(f"#{len(self.lines) + 1}={entity};")
        return f"#{len(self.lines)}"

    def triple(self, kind, values):
        return self.add(f"{kind}('',({','.join(f'{value:.6f}' for value in values)}))")

    def frame(self, origin=(0, 0, 0), z=Z, x=X):
        axes = ",".join(self.triple("DIRECTION", axis) for axis in (z, x))
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.triple('CARTESIAN_POINT', origin)},{axes})")

    def context(self, unit):
        prefix = {"m": "$", "cm": ".CENTI."}.get(unit, ".MILLI.")
        length = self.add(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({prefix},.METRE.))")
        if unit == "in":
            size = self.add(f"LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{length})")
            powers = self.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
            length = self.add(f"(CONVERSION_BASED_UNIT('INCH',{size})LENGTH_UNIT()NAMED_UNIT({powers}))")
        angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))")
        units = f"GLOBAL_UNIT_ASSIGNED_CONTEXT(({length},{angle}))"
        return self.add(f"(GEOMETRIC_REPRESENTATION_CONTEXT(3){units}REPRESENTATION_CONTEXT('',''))")

    def product(self, name, kind, items, unit):
        frame = self.frame()
        shape = self.add(f"{kind}('',({','.join([frame, *items])}),{self.context(unit)})")
        field = self.add(f"PRODUCT_CONTEXT('',{self.application},'mechanical')")
        product = self.add(f"PRODUCT('{name}','{name}','',({field}))")
        version = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        stage = self.add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{self.application},'design')")
        definition = self.add(f"PRODUCT_DEFINITION('design','',{version},{stage})")
        owner = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({owner},{shape})")
        return definition, shape, frame

    def can(self, radius, height, unit="mm", name="can"):
        """A cylinder that stands on the origin. Its body is named tin, and its upper face lid."""
        rims = []
        for z in (0, height):
            corner = self.add(f"VERTEX_POINT('',{self.triple('CARTESIAN_POINT', (radius, 0, z))})")
            circle = self.add(f"CIRCLE('',{self.frame((0, 0, z))},{radius:.6f})")
            rims.append(self.add(f"EDGE_CURVE('',{corner},{corner},{circle},.T.)"))

        def face(name, surface, sense, *edges):
            uses = [self.add(f"ORIENTED_EDGE('',*,*,{rims[rim]},.{way}.)") for rim, way in edges]
            loops = [self.add(f"EDGE_LOOP('',({use}))") for use in uses]
            bounds = ",".join(self.add(f"FACE_BOUND('',{loop},.T.)") for loop in loops)
            return self.add(f"ADVANCED_FACE('{name}',({bounds}),{self.add(surface)},.{sense}.)")

        faces = [
            face("NONE", f"CYLINDRICAL_SURFACE('',{self.frame()},{radius:.6f})", "T", (0, "T"), (1, "F")),
            face("", f"PLANE('',{self.frame()})", "F", (0, "F")),
            face("lid", f"PLANE('',{self.frame((0, 0, height))})", "T", (1, "T")),
        ]
        shell = self.add(f"CLOSED_SHELL('',({','.join(faces)}))")
        body = self.add(f"MANIFOLD_SOLID_BREP('tin',{shell})")
        return self.product(name, "ADVANCED_BREP_SHAPE_REPRESENTATION", [body], unit)

    def assembly(self, name, *instances):
        """Each instance is a name, a product and a frame, in millimetres."""
        whole = self.product(name, "SHAPE_REPRESENTATION", [frame for _, _, frame in instances], "mm")
        for label, (definition, shape, own_frame), frame in instances:
            use = self.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('','{label}','',{whole[0]},{definition},$)")
            move = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{own_frame},{frame})")
            link = self.add(
                f"(REPRESENTATION_RELATIONSHIP('','',{shape},{whole[1]})"
                f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})SHAPE_REPRESENTATION_RELATIONSHIP())"
            )
            owner = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{use})")
            self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({link},{owner})")
        return whole

    def bytes(self):
        header = [
            "FILE_DESCRIPTION((''),'2;1');",
            "FILE_NAME('','',(''),(''),'','','');",
            "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));",
        ]
        data = ["DATA;", *self.lines, "ENDSEC;"]
        return "\n".join(
            ["ISO-10303-21;", "HEADER;", *header, "ENDSEC;", *data, "END-ISO-10303-21;\n"]
        ).encode()


GLTF_BUFFER = np.array(CUBE, "<f4").tobytes() + np.array(TRIANGLES, "<u2").tobytes()
EMBEDDED = "data:application/octet-stream;base64," + base64.b64encode(GLTF_BUFFER).decode()


def gltf(nodes, uri=EMBEDDED, **more):
    """The first node is the root, and mesh 0 is a unit cube."""
    corners = {"componentType": 5126, "count": 8, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"name": "cube", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, **corners},
            {"bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 72}],
        "buffers": [{"byteLength": len(GLTF_BUFFER), **({"uri": uri} if uri else {})}],
    }
    return json.dumps(document | more, indent=1).encode()


def glb(nodes):
    text = gltf(nodes, uri=None)
    text += b" " * (-len(text) % 4)
    chunks = b"".join(
        struct.pack("<I4s", len(c), kind) + c for kind, c in ((b"JSON", text), (b"BIN", GLTF_BUFFER))
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


CUBE_3MF = (
    '<object id="1" name="cube"><mesh><vertices>'
    + "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in CUBE)
    + "</vertices><triangles>"
    + "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in TRIANGLES)
    + "</triangles></mesh></object>"
)


def three_mf(items, objects="", unit="centimeter"):
    """Object 1 is a unit cube, here and in /3D/parts.model."""
    schemas = "http://schemas.microsoft.com/3dmanufacturing"
    model = f'<model unit="{unit}" xmlns="{schemas}/core/2015/02" xmlns:p="{schemas}/production/2015/06">'
    link = f'<Relationship Id="r" Target="/3D/main.model" Type="{schemas}/2013/01/3dmodel"/>'
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("3D/parts.model", f"{model}<resources>{CUBE_3MF}</resources><build/></model>")
        archive.writestr(
            "3D/main.model",
            f"{model}<resources>{CUBE_3MF}{objects}</resources><build>{items}</build></model>",
        )
    return packed.getvalue()

"""Counts the parts of a 3D model, each of which is one draw call."""


def parts_of_model(content: bytes) -> int:
    """0 if it is none. In .g3dj and .g3db each part of a node has one key `meshpartid`; an .obj has its groups."""
    if found := content.count(b"meshpartid"):
        return found
    group, with_faces = b"default", set[bytes]()
    for line in content.splitlines():
        keyword, name = (*line.split(None, 2), b"", b"")[:2]
        if keyword in (b"g", b"o"):
            group = name or b"default"
        elif keyword == b"f":
            with_faces.add(group)
    return len(with_faces)

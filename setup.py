"""Compiles the XC grammar. Everything else about the package is in pyproject.toml."""

from setuptools import Extension, setup

GRAMMAR = "grammars/tree-sitter-xc"

setup(
    ext_modules=[
        Extension(
            "energy_ls.xc._grammar",
            sources=[f"{GRAMMAR}/bindings/python/binding.c", f"{GRAMMAR}/src/parser.c"],
            include_dirs=[f"{GRAMMAR}/src"],
            define_macros=[("Py_LIMITED_API", "0x030B0000"), ("TREE_SITTER_HIDE_SYMBOLS", None)],
            py_limited_api=True,
            # Without a C compiler the install goes on, and Java works.
            optional=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

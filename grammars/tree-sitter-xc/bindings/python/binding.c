/* Hands the generated parser to py-tree-sitter. */

#include <Python.h>

const void *tree_sitter_xc(void);

static PyObject *language(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return PyCapsule_New((void *)tree_sitter_xc(), "tree_sitter.Language", NULL);
}

static PyMethodDef methods[] = {
    {"language", language, METH_NOARGS, "The XC grammar, for tree_sitter.Language."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_grammar", NULL, 0, methods};

PyMODINIT_FUNC PyInit__grammar(void) { return PyModule_Create(&definition); }

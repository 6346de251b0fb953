/* The floor of a `with` block: a context manager that only reads the clock at each edge. */
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include <time.h>

PyMODINIT_FUNC PyInit_python_floor(void);

static PyObject *read_clock(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    (void)self, (void)arguments, (void)count;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return Py_NewRef(Py_None);
}

PyMODINIT_FUNC PyInit_python_floor(void)
{
    static PyMethodDef methods[] = {
        {"__enter__", (PyCFunction)(void (*)(void))read_clock, METH_FASTCALL, NULL},
        {"__exit__", (PyCFunction)(void (*)(void))read_clock, METH_FASTCALL, NULL},
        {0},
    };
    static PyType_Slot slots[] = {{Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {.name = "python_floor.Clock", .slots = slots};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "python_floor"};
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
    if (!type || PyModule_AddObjectRef(module, "Clock", type) != 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}

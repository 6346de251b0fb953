/* timebook._core: the library's calls. src/timebook/_core.pyi gives their types. */
#include "core.h"

PyMODINIT_FUNC PyInit__core(void); /* NOLINT(bugprone-reserved-identifier): Python's choice */

/* The library's state belongs to the process, so the module's does too. */
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "timebook._core", .m_size = -1};

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        !(add_errors(module) && add_frames(module) && add_run(module) && add_results(module)))
        Py_CLEAR(module);
    return module;
}

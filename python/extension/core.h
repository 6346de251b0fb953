/* What the files of timebook._core share. It comes first in each, as Python.h must. */
#ifndef TBK_PYTHON_CORE_H
#define TBK_PYTHON_CORE_H

#define Py_LIMITED_API 0x030A0000 /* the first stable ABI with METH_FASTCALL */
#include <Python.h>

#include <stdbool.h>
#include <timebook.h>

/* Each adds its part to the module, or returns false with an exception. */
bool add_errors(PyObject *module);
bool add_frames(PyObject *module);
bool add_run(PyObject *module);
bool add_results(PyObject *module);

/* None for a status of 0. Otherwise it raises, with `failure` before the library's words. */
PyObject *none_or_raise(int status, const char *failure);

/* The UTF-8 of a str that fits the library, or NULL with an exception that names `what`. */
const char *checked_text(PyObject *text, const char *what);

/* The same for an account's name, which is never empty. */
const char *checked_name(PyObject *name);

/* Finds or creates the account of this name, or returns TBK_NONE with an exception. */
tbk_account account_of(PyObject *name);

#endif

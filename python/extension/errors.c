/* Exceptions, from the library's codes and from arguments that it would refuse. */
#include "core.h"

static PyObject *error_type;

PyObject *none_or_raise(int status, const char *failure)
{
    if (status == 0)
        return Py_NewRef(Py_None);
    if (status == TBK_ERR_MEMORY)
        return PyErr_NoMemory();
    return PyErr_Format(error_type, "%s: %s", failure, tbk_strerror(status));
}

const char *checked_text(PyObject *text, const char *what)
{
    if (!PyUnicode_Check(text)) {
        PyErr_Format(PyExc_TypeError, "%s must be a str, not %R", what, text);
        return NULL;
    }
    Py_ssize_t size;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &size);
    if (!bytes)
        return NULL;
    if (size > TBK_MAX_NAME)
        PyErr_Format(PyExc_ValueError, "%s has %zd bytes, and the limit is %d", what, size,
                     TBK_MAX_NAME);
    else if (strlen(bytes) != (size_t)size)
        PyErr_Format(PyExc_ValueError, "%s has a null character: %R", what, text);
    else
        return bytes;
    return NULL;
}

const char *checked_name(PyObject *name)
{
    const char *text = checked_text(name, "an account's name");
    if (!text || text[0] != '\0')
        return text;
    PyErr_SetString(PyExc_ValueError, "an account's name is empty");
    return NULL;
}

tbk_account account_of(PyObject *name)
{
    const char *text = checked_name(name);
    if (!text)
        return TBK_NONE;
    tbk_account account = tbk_account_named(text);
    if (account == TBK_NONE)
        PyErr_Format(error_type, "no room for the account %R: there are too many names", name);
    return account;
}

bool add_errors(PyObject *module)
{
    error_type = PyErr_NewExceptionWithDoc("timebook.Error", "A call that the library refused.",
                                           PyExc_RuntimeError, NULL);
    return PyModule_AddObjectRef(module, "Error", error_type) == 0;
}

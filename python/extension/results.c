/* Collecting, reading, printing and saving. What may take long runs without the GIL. */
#include "core.h"

/* <timebook/mpi.h> would need MPI's header, only for the type of the argument. A library that was
 * built without MPI lacks the function. */
extern void tbk_collect(void) __attribute__((weak, visibility("default")));

/* A communicator is an int in MPICH's family, and a pointer in the others. */
union communicator {
    int number;
    void *pointer;
};

static int collect_on(union communicator comm, bool is_number)
{
    void (*const untyped)(void) = tbk_collect;
    if (!untyped)
        return TBK_ERR_MPI;
    return is_number ? ((int (*)(int))untyped)(comm.number)
                     : ((int (*)(void *))untyped)(comm.pointer);
}

static PyObject *collect(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *address;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "On", &address, &size))
        return NULL;
    const void *handle = PyLong_AsVoidPtr(address);
    if (!handle || (size != sizeof(int) && size != sizeof(void *)))
        return PyErr_Format(PyExc_ValueError, "not the handle of a communicator");
    union communicator comm = {0};
    memcpy(&comm, handle, (size_t)size);
    PyThreadState *thread = PyEval_SaveThread();
    int status = collect_on(comm, size == sizeof(int));
    PyEval_RestoreThread(thread);
    return none_or_raise(status, "cannot collect");
}

static bool parse_query(PyObject *arguments, tbk_account *account, tbk_figure *figure)
{
    static const char *const figures[] = {
        [TBK_SELF] = "self", [TBK_INCLUSIVE] = "inclusive", [TBK_CALLS] = "calls"};
    PyObject *name, *wanted;
    if (!PyArg_ParseTuple(arguments, "OO", &name, &wanted))
        return false;
    for (*figure = TBK_SELF; PyUnicode_Check(wanted) && *figure <= TBK_CALLS; ++*figure) {
        if (PyUnicode_CompareWithASCIIString(wanted, figures[*figure]) == 0) {
            *account = account_of(name);
            return *account != TBK_NONE;
        }
    }
    PyErr_Format(PyExc_ValueError, "a figure is 'self', 'inclusive' or 'calls', not %R", wanted);
    return false;
}

static PyObject *read_figure(PyObject *module, PyObject *arguments)
{
    (void)module;
    tbk_account account;
    tbk_figure figure;
    if (!parse_query(arguments, &account, &figure))
        return NULL;
    return PyFloat_FromDouble(tbk_read(account, figure));
}

static PyObject *collected(PyObject *module, PyObject *arguments)
{
    (void)module;
    tbk_account account;
    tbk_figure figure;
    if (!parse_query(arguments, &account, &figure))
        return NULL;
    tbk_spread spread;
    int status = tbk_collected(account, figure, &spread);
    if (status != 0)
        return none_or_raise(status, "cannot read the collected profile");
    return Py_BuildValue("dddddiii", spread.min, spread.avg, spread.max, spread.stddev, spread.sum,
                         spread.min_rank, spread.max_rank, spread.ranks);
}

/* The text goes through Python, since sys.stdout need not be C's, as in a notebook. It is written
 * before any error is raised: after a failed collect, it has rank 0's own books. */
static PyObject *print_report(PyObject *module, PyObject *writer)
{
    (void)module;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return PyErr_NoMemory();
    PyThreadState *thread = PyEval_SaveThread();
    int status = tbk_print(stream);
    PyEval_RestoreThread(thread);
    PyObject *report =
        fclose(stream) == 0 ? PyBytes_FromStringAndSize(text, (Py_ssize_t)size) : PyErr_NoMemory();
    free(text);
    PyObject *written = report ? PyObject_CallFunctionObjArgs(writer, report, NULL) : NULL;
    Py_XDECREF(report);
    if (!written)
        return NULL;
    Py_DECREF(written);
    return none_or_raise(status, "cannot report the collected profile");
}

static PyObject *save(PyObject *module, PyObject *path)
{
    (void)module;
    PyObject *encoded;
    if (!PyUnicode_FSConverter(path, &encoded))
        return NULL;
    const char *bytes = PyBytes_AsString(encoded);
    PyThreadState *thread = PyEval_SaveThread();
    int status = tbk_save(bytes), cause = errno;
    PyEval_RestoreThread(thread);
    Py_DECREF(encoded);
    if (status == TBK_ERR_ARGUMENT)
        return PyErr_Format(PyExc_ValueError, "the path is empty");
    errno = cause;
    return status == TBK_ERR_IO ? PyErr_SetFromErrnoWithFilenameObject(PyExc_OSError, path)
                                : none_or_raise(status, "cannot save the collected profile");
}

static PyMethodDef functions[] = {
    {"collect", collect, METH_VARARGS, NULL},
    {"read", read_figure, METH_VARARGS, NULL},
    {"collected", collected, METH_VARARGS, NULL},
    {"print_report", print_report, METH_O, NULL},
    {"save", save, METH_O, NULL},
    {0},
};

bool add_results(PyObject *module)
{
    return PyModule_AddObjectRef(module, "HAS_MPI", tbk_collect ? Py_True : Py_False) == 0 &&
           PyModule_AddFunctions(module, functions) == 0;
}

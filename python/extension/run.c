/* The run as a whole: timing on and off, steps and labels. */
#include "core.h"

#include <timebook/steps.h>

static PyObject *start_timing(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return none_or_raise(tbk_start_timing(), "cannot start timing");
}

static PyObject *stop_timing(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return none_or_raise(tbk_stop_timing(), "cannot stop timing that is not on");
}

static PyObject *reset(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return none_or_raise(tbk_reset(), "cannot reset");
}

static PyObject *step(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return none_or_raise(tbk_step(), "only the thread that started timing can end a step");
}

static PyObject *set_label(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *name, *value;
    if (!PyArg_ParseTuple(arguments, "OO:set_label", &name, &value))
        return NULL;
    const char *name_text = checked_text(name, "a label's name");
    if (!name_text)
        return NULL;
    if (name_text[0] == '\0')
        return PyErr_Format(PyExc_ValueError, "a label's name is empty");
    PyObject *shown = PyObject_Str(value);
    const char *value_text = shown ? checked_text(shown, "a label's value") : NULL;
    PyObject *result =
        value_text ? none_or_raise(tbk_set_label(name_text, value_text), "cannot add a label")
                   : NULL;
    Py_XDECREF(shown);
    return result;
}

static PyMethodDef functions[] = {
    {"start_timing", start_timing, METH_NOARGS,
     "start_timing()\n--\n\nSwitches timing on. The first thread to call it is the timing thread."},
    {"stop_timing", stop_timing, METH_NOARGS,
     "stop_timing()\n--\n\nUndoes one start_timing. The last one halts the books."},
    {"reset", reset, METH_NOARGS,
     "reset()\n--\n\nClears all figures. Timing goes on, and open frames stay open."},
    {"step", step, METH_NOARGS,
     "step()\n--\n\nEnds a step of the main loop. Every rank should call it equally often."},
    {"set_label", set_label, METH_VARARGS,
     "set_label(name, value, /)\n--\n\nLabels the run with str(value), in reports and files."},
    {0},
};

bool add_run(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0;
}

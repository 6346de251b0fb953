/* `with timebook.frame(name)`. The library keeps the stack, so one object serves all frames of an
 * account, on all threads, and a block allocates nothing of its own. */
#include "core.h"

struct frame {
    PyObject base;
    tbk_account account;
};

static PyTypeObject *frame_type;
static PyObject *frames_by_name; /* bounded by the library's limit on accounts */
static PyObject *shared_frame;   /* for all names past that limit */

/* Both edges leave bad nesting to the report, as TBK_SCOPE does. An exception here would end one
 * rank over a timer, or replace the program's own exception. */
static PyObject *enter_frame(PyObject *self, PyObject *unused)
{
    (void)unused;
    tbk_start_as(((struct frame *)self)->account);
    return Py_NewRef(Py_None);
}

static PyObject *exit_frame(PyObject *self, PyObject *const *exception, Py_ssize_t count)
{
    (void)exception, (void)count;
    tbk_stop(((struct frame *)self)->account);
    return Py_NewRef(Py_None);
}

static PyObject *frame_of(tbk_account account)
{
    PyObject *frame = PyType_GenericAlloc(frame_type, 0);
    if (frame)
        ((struct frame *)frame)->account = account;
    return frame;
}

/* Its account is taken before the first frame's, while there is room. */
static bool reserve_shared_frame(void)
{
    if (!shared_frame) {
        tbk_account account = tbk_account_named("(other names)");
        shared_frame = frame_of(account == TBK_NONE ? TBK_MISC : account);
    }
    return shared_frame != NULL;
}

static PyObject *create_frame(PyObject *name)
{
    const char *text = checked_name(name);
    if (!text || !reserve_shared_frame())
        return NULL;
    tbk_account account = tbk_account_named(text);
    if (account == TBK_WHOLE || account == TBK_MISC)
        account = tbk_account_named(account == TBK_WHOLE ? "WHOLE (Python)" : "MISC (Python)");
    if (account == TBK_NONE)
        return Py_NewRef(shared_frame);
    PyObject *frame = frame_of(account);
    if (frame && PyDict_SetItem(frames_by_name, name, frame) != 0)
        Py_CLEAR(frame);
    return frame;
}

static PyObject *frame_named(PyObject *module, PyObject *name)
{
    (void)module;
    PyObject *known = PyDict_GetItemWithError(frames_by_name, name);
    if (known)
        return Py_NewRef(known);
    return PyErr_Occurred() ? NULL : create_frame(name);
}

static PyMethodDef frame_methods[] = {
    {"__enter__", enter_frame, METH_NOARGS, NULL},
    {"__exit__", (PyCFunction)(void (*)(void))exit_frame, METH_FASTCALL, NULL},
    {0},
};

static PyMethodDef functions[] = {
    {"frame", frame_named, METH_O,
     "frame(name, /)\n--\n\nTimes a `with` block, and books it to the account of this name."},
    {0},
};

bool add_frames(PyObject *module)
{
    static PyType_Slot slots[] = {{Py_tp_methods, frame_methods}, {0}};
    static PyType_Spec spec = {
        .name = "timebook._core.Frame",
        .basicsize = sizeof(struct frame),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
        .slots = slots,
    };
    frames_by_name = PyDict_New();
    frame_type = frames_by_name ? (PyTypeObject *)PyType_FromSpec(&spec) : NULL;
    return frame_type && PyModule_AddType(module, frame_type) == 0 &&
           PyModule_AddFunctions(module, functions) == 0;
}

#include <timebook.h>

const char *tbk_strerror(int code)
{
    static const char *const texts[] = {
        [0] = "success",
        [-TBK_ERR_ARGUMENT] = "an argument is NULL, empty, out of range, or differs between ranks",
        [-TBK_ERR_ACCOUNT] = "no such account, or one that cannot be used here",
        [-TBK_ERR_CLASH] = "the number or the name is taken",
        [-TBK_ERR_LIMIT] = "a name is too long, or there are too many of something",
        [-TBK_ERR_MEMORY] = "out of memory",
        [-TBK_ERR_STATE] = "not possible at this point of the run",
        [-TBK_ERR_NO_START] = "a stop without a start",
        [-TBK_ERR_MISSED_STOP] = "a frame inside this one was never stopped",
        [-TBK_ERR_OVERLAP] = "frames overlap: an outer stop has closed this one already",
        [-TBK_ERR_WRONG_NAME] = "the stop names another account than the start did",
        [-TBK_ERR_DEPTH] = "frames are nested more than 300 deep",
        [-TBK_ERR_IO] = "the output could not be written",
        [-TBK_ERR_MPI] = "MPI is not running, or one of its calls failed",
        [-TBK_ERR_NOT_ROOT] = "only rank 0 holds the collected profile",
        [-TBK_ERR_NO_DEVICE] =
            "no device time: no GPU or driver is in use, or one of its calls failed",
    };
    int count = (int)(sizeof texts / sizeof *texts);
    return code <= 0 && code > -count ? texts[-code] : "unknown error code";
}

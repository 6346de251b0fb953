#include "support/output.h"

#include <errno.h>
#include <signal.h>

#include "base/files.h"
#include "support/failure.h"

const char *output_path;

void deliver(struct buffer *output)
{
    if (output->failed)
        fail("out of memory");
    if (!(output_path ? tbk_write_file(output_path, output) : tbk_write_stream(stdout, output))) {
        if (errno == EPIPE)
            raise(SIGPIPE); /* quietly, as `| head` expects */
        fail("%s: %s", output_path ? output_path : "standard output", strerror(errno));
    }
    tbk_buffer_release(output);
}

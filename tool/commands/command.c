#include "commands/command.h"

#include <math.h>
#include <stdlib.h>

int choice_of(const char *option, const char *text, const char *const *choices)
{
    struct buffer list = {0};
    for (int choice = 0; choices[choice]; choice++)
        if (strcmp(text, choices[choice]) == 0)
            return choice;
    for (int choice = 0; choices[choice]; choice++)
        tbk_buffer_printf(&list, "%s%s",
                          choice == 0           ? ""
                          : choices[choice + 1] ? ", "
                                                : " or ",
                          choices[choice]);
    fail("%s takes %s, not '%s'", option, buffer_string(&list), text);
}

double percentage_of(const char *option, const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end != '\0' && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        fail("%s takes a percentage such as 5%%, not '%s'", option, text);
    if (*end == '\0' && percent > 0 && percent < 1)
        fail("%s %s could be a fraction or a percentage: write %g%% or %g%%", option, text,
             100 * percent, percent);
    return percent / 100;
}

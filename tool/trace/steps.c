#include "trace/steps.h"

#include <math.h>

#include "support/failure.h"

static struct span widened(struct span span, const struct event *event)
{
    return (struct span){fmin(span.start, event->start), fmax(span.end, event->end)};
}

struct span_finder {
    struct event_visitor visitor;
    uint64_t first, last;
    struct span span;
};

static void widen_span(struct event_visitor *visitor, const struct event *event)
{
    struct span_finder *finder = (void *)visitor;
    if (event->kind == EVENT_STEP && event->number >= finder->first &&
        event->number <= finder->last)
        finder->span = widened(finder->span, event);
}

struct span span_of_steps(const struct trace *trace, uint64_t first, uint64_t last)
{
    struct span_finder finder = {{widen_span}, first, last, {INFINITY, -INFINITY}};
    for (size_t i = 0; i < trace->parts.count; i++)
        visit_events(trace, &trace->parts.all[i], &finder.visitor);
    return finder.span;
}

struct step_lister {
    struct event_visitor visitor;
    struct buffer steps;
    bool is_first_rank;
    size_t read, kept;
};

static void list_step(struct event_visitor *visitor, const struct event *event)
{
    struct step_lister *lister = (void *)visitor;
    struct kept_step *steps = (void *)lister->steps.data,
                     own = {event->number, {event->start, event->end}, event->end - event->start};
    size_t count = lister->steps.size / sizeof own;
    if (event->kind != EVENT_STEP)
        return;
    if (lister->is_first_rank) {
        buffer_add(&lister->steps, &own, sizeof own);
        lister->kept++;
        return;
    }
    while (lister->read < count && steps[lister->read].number > own.number)
        lister->read++;
    if (lister->read == count || steps[lister->read].number != own.number)
        return;
    struct kept_step others = steps[lister->read++];
    steps[lister->kept++] = (struct kept_step){own.number, widened(others.span, event),
                                               fmax(others.length, own.length)};
}

struct buffer common_steps(const struct trace *trace)
{
    struct step_lister lister = {.visitor = {list_step}};
    for (size_t i = 0; i < trace->parts.count; i++) {
        lister.is_first_rank = i == 0;
        lister.read = lister.kept = 0;
        visit_events(trace, &trace->parts.all[i], &lister.visitor);
        if (lister.steps.failed)
            fail("out of memory");
        lister.steps.size = lister.kept * sizeof(struct kept_step);
    }
    return lister.steps;
}

bool clip_event(struct event *event, struct span span)
{
    bool is_instant = event->start == event->end;
    event->start = fmax(event->start, span.start);
    event->end = fmin(event->end, span.end);
    return event->start < event->end || (is_instant && event->start == event->end);
}

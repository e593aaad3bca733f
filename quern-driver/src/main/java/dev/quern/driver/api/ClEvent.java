package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A {@code cl_event}. */
final class ClEvent extends ClObject {
    final Event core;
    private final ClContext context;

    /** Null for a user event. */
    private final @Nullable ClQueue queue;

    private final int type;
    private final boolean isProfiled;

    /** What the host ended a user event with; the core knows only codes of its own. */
    private volatile int userStatus = CL_SUBMITTED;

    ClEvent(ClQueue queue, Event core, int type) {
        super(queue);
        this.core = core;
        this.queue = queue;
        this.type = type;
        context = queue.context();
        isProfiled = queue.profiles();
    }

    private ClEvent(ClContext context) {
        super(context);
        this.context = context;
        core = Event.user(context.core);
        queue = null;
        type = CL_COMMAND_USER;
        isProfiled = false;
    }

    static ClEvent of(long handle) {
        return of(handle, CL_INVALID_EVENT);
    }

    private static ClEvent of(long handle, int status) {
        if (Handles.find(handle) instanceof ClEvent event) return event;
        throw Handles.invalid(status, handle, "event");
    }

    /** The events of an array, which is refused with {@code status} if it has anything else. */
    static List<ClEvent> list(long array, int count, int status) {
        var events = new ArrayList<ClEvent>();
        for (int i = 0; i < count; i++) events.add(of(Pointers.getWord(array, i), status));
        return events;
    }

    static ClEvent createUser(Call call) {
        return new ClEvent(ClContext.of(call.word(0)));
    }

    static void setUserStatus(Call call) {
        ClEvent event = of(call.word(0));
        int status = call.integer(1);
        require(event.queue == null, CL_INVALID_EVENT, "the event is no user event");
        require(
                status <= CL_COMPLETE,
                CL_INVALID_VALUE,
                "the status is neither CL_COMPLETE nor negative");
        synchronized (event) {
            require(
                    event.userStatus == CL_SUBMITTED,
                    CL_INVALID_OPERATION,
                    "the status has been set already");
            event.userStatus = status;
        }
        if (status == CL_COMPLETE) event.core.complete();
        else event.core.fail(new CodedException("a user event was set to " + status));
    }

    static void waitFor(Call call) {
        int count = call.count(0);
        require(count > 0, CL_INVALID_VALUE, "num_events is 0");
        long array = call.pointer(1, "event_list");
        if (count == 1 && of(Pointers.getWord(array, 0)).core.openClStatus() == CL_COMPLETE) return;
        List<ClEvent> events = list(array, count, CL_INVALID_EVENT);
        for (ClEvent event : events) events.getFirst().context.requireOwns(event, "an event");
        // This thread runs the first one's queue, and the other queues should not wait for that.
        for (ClEvent event : events) {
            if (event.queue != events.getFirst().queue) event.flush();
        }
        String failure = null;
        for (ClEvent event : events) {
            try {
                event.core.await();
            } catch (CodedException e) {
                event.noticed();
                failure = e.getMessage();
            }
        }
        if (failure != null)
            throw new Refusal(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, failure);
    }

    /** Spares a host that polls, or waits for a callback, the millisecond until a flush is due. */
    private void flush() {
        if (queue != null && core.status() == Event.Status.SUBMITTED) queue.core.flush();
    }

    private void noticed() {
        if (queue != null) queue.noticed(core);
    }

    private int status() {
        if (queue == null) return userStatus;
        int status = core.openClStatus();
        if (status < 0) noticed();
        return status;
    }

    static void getInfo(Call call) {
        ClEvent event = of(call.word(0));
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_EVENT_COMMAND_QUEUE -> Answer.words(handleOf(event.queue));
                    case CL_EVENT_CONTEXT -> Answer.words(event.context.handle());
                    case CL_EVENT_COMMAND_TYPE -> Answer.ints(event.type);
                    case CL_EVENT_REFERENCE_COUNT -> event.referenceCount();
                    case CL_EVENT_COMMAND_EXECUTION_STATUS -> {
                        event.flush();
                        yield Answer.ints(event.status());
                    }
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    static void getProfilingInfo(Call call) {
        ClEvent event = of(call.word(0));
        Event.Status stage =
                switch (call.integer(1)) {
                    case CL_PROFILING_COMMAND_QUEUED -> Event.Status.QUEUED;
                    case CL_PROFILING_COMMAND_SUBMIT -> Event.Status.SUBMITTED;
                    case CL_PROFILING_COMMAND_START -> Event.Status.RUNNING;
                    case CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_COMPLETE ->
                            Event.Status.FINISHED;
                    default -> throw Answer.unknown(call.integer(1));
                };
        require(
                event.isProfiled,
                CL_PROFILING_INFO_NOT_AVAILABLE,
                "the event is of no queue that profiles");
        require(
                event.status() == CL_COMPLETE,
                CL_PROFILING_INFO_NOT_AVAILABLE,
                "the command has not completed");
        call.answer(2, Answer.words(event.core.nanosAt(stage)));
    }

    static void setCallback(Call call) {
        ClEvent event = of(call.word(0));
        int wanted = call.integer(1);
        Callback callback = Callback.required(call, 2);
        Event.Status stage =
                switch (wanted) {
                    case CL_SUBMITTED -> Event.Status.SUBMITTED;
                    case CL_RUNNING -> Event.Status.RUNNING;
                    case CL_COMPLETE -> Event.Status.FINISHED;
                    default -> throw Refusal.unknown(CL_INVALID_VALUE, "status", wanted);
                };
        // The callback may use the handle after the host has released it.
        event.retain();
        event.core.when(
                stage,
                _ -> {
                    int status = event.status();
                    callback.call(event.handle(), status < 0 ? status : wanted);
                    event.release();
                });
        event.flush();
    }

    @Override
    ClContext context() {
        return context;
    }
}

package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.PropertyList;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Event;
import dev.quern.runtime.core.Marker;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.QueueGroup;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** A {@code cl_command_queue}, and what all enqueueing functions have in common. */
final class ClQueue extends ClObject {
    static final long ON_HOST_PROPERTIES =
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

    final Queue core;
    final ClDevice device;
    private final ClContext context;
    private final QueueGroup.Member member;
    private final PropertyList properties;
    private final long flags;

    /** The last command that failed of itself, until the host has been given its status. */
    private final AtomicReference<@Nullable Event> unnoticed = new AtomicReference<>();

    private ClQueue(ClContext context, ClDevice device, long flags, PropertyList properties) {
        super(context);
        this.context = context;
        this.device = device;
        this.flags = flags;
        this.properties = properties;
        core =
                (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0
                        ? Queue.outOfOrder(context.core, device.core)
                        : Queue.inOrder(context.core, device.core);
        core.onFailure(this::failed);
        core.keepTimes(profiles());
        if (Settings.PROFILER != null) Settings.PROFILER.add(core);
        member = context.queues.add(core);
        device.retain();
        core.whenFreed(device::release);
    }

    static ClQueue of(long handle) {
        if (Handles.find(handle) instanceof ClQueue queue) return queue;
        throw Handles.invalid(CL_INVALID_COMMAND_QUEUE, handle, "command queue");
    }

    static ClQueue create(Call call) {
        ClContext context = ClContext.of(call.word(0));
        ClDevice device = deviceOf(context, call.word(1));
        return new ClQueue(context, device, requireOnHost(call.word(2)), PropertyList.NONE);
    }

    static ClQueue createWithProperties(Call call) {
        ClContext context = ClContext.of(call.word(0));
        ClDevice device = deviceOf(context, call.word(1));
        var properties =
                PropertyList.read(
                        call.word(2), CL_INVALID_VALUE, CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE);
        long flags = properties.get(CL_QUEUE_PROPERTIES, 0);
        long onDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        require(
                (flags & onDevice) != onDevice,
                CL_INVALID_QUEUE_PROPERTIES,
                "no device has queues of its own");
        require(
                properties.get(CL_QUEUE_SIZE, -1) == -1,
                CL_INVALID_VALUE,
                "only a device's queue has a size");
        return new ClQueue(context, device, requireOnHost(flags), properties);
    }

    /** One of the context's devices, or a part of one. */
    private static ClDevice deviceOf(ClContext context, long handle) {
        var _ = ClDevice.among(context.devices, handle);
        return ClDevice.of(handle);
    }

    private static long requireOnHost(long flags) {
        if ((flags & ~ON_HOST_PROPERTIES) == 0) return flags;
        throw Refusal.unknown(CL_INVALID_VALUE, "queue properties", flags);
    }

    static void getInfo(Call call) {
        ClQueue queue = of(call.word(0));
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_QUEUE_CONTEXT -> Answer.words(queue.context.handle());
                    case CL_QUEUE_DEVICE -> Answer.words(queue.device.handle());
                    case CL_QUEUE_REFERENCE_COUNT -> queue.referenceCount();
                    case CL_QUEUE_PROPERTIES -> Answer.words(queue.flags);
                    case CL_QUEUE_PROPERTIES_ARRAY -> queue.properties.answer();
                    case CL_QUEUE_DEVICE_DEFAULT -> Answer.words(0);
                    case CL_QUEUE_SIZE ->
                            throw new Refusal(
                                    CL_INVALID_COMMAND_QUEUE, "only a device's queue has a size");
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    static void release(Call call) {
        ClQueue queue = of(call.word(0));
        queue.core.flush();
        queue.releaseForHost(CL_INVALID_COMMAND_QUEUE);
    }

    @Override
    ClContext context() {
        return context;
    }

    boolean profiles() {
        return (flags & CL_QUEUE_PROFILING_ENABLE) != 0;
    }

    void finish() {
        core.finish();
        requireNoUnnoticedFailure();
    }

    /**
     * Enqueues a command.
     *
     * @param at where the call's {@code num_events_in_wait_list}, {@code event_wait_list} and
     *     {@code event} start
     * @param type its {@code cl_command_type}
     */
    void enqueue(Call call, int at, int type, Command command) {
        List<Event> waitList = member.waitListOf(command, waitList(call, at));
        announce(call.word(at + 2), type, core.enqueue(command, waitList));
    }

    /** The same for a command that needs this queue's handle when it runs. */
    void enqueueHeld(Call call, int at, int type, Command command) {
        Event event = core.enqueue(command, member.waitListOf(command, waitList(call, at)));
        retain();
        event.when(Event.Status.FINISHED, _ -> release());
        announce(call.word(at + 2), type, event);
    }

    /** The same for a command that the call may have to wait for. */
    void enqueue(Call call, int at, int type, Command command, boolean blocks) {
        if (!blocks) {
            enqueue(call, at, type, command);
            return;
        }
        List<Event> waitList = member.waitListOf(command, waitList(call, at));
        long eventOut = call.word(at + 2);
        if (waitList.isEmpty() && eventOut == 0) {
            core.run(command);
            requireNoUnnoticedFailure();
            return;
        }
        Event event = core.enqueue(command, waitList);
        await(event);
        requireNoUnnoticedFailure();
        announce(eventOut, type, event);
    }

    private void announce(long eventOut, int type, Event event) {
        if (eventOut != 0) Pointers.putWord(eventOut, new ClEvent(this, event, type).handle());
    }

    private List<Event> waitList(Call call, int at) {
        int count = call.integer(at);
        long array = call.word(at + 1);
        if (count == 0 && array == 0) return List.of();
        require(
                count > 0 && array != 0,
                CL_INVALID_EVENT_WAIT_LIST,
                "the wait list and its length disagree");
        return events(array, count, CL_INVALID_EVENT_WAIT_LIST);
    }

    private List<Event> events(long array, int count, int status) {
        var events = new ArrayList<Event>();
        for (ClEvent event : ClEvent.list(array, count, status)) {
            context.requireOwns(event, "an event");
            events.add(event.core);
        }
        return events;
    }

    static void enqueueMarker(Call call) {
        ClQueue queue = of(call.word(0));
        queue.announce(
                call.pointer(1, "event"), CL_COMMAND_MARKER, queue.core.enqueue(Marker.plain()));
    }

    static void enqueueWaitForEvents(Call call) {
        ClQueue queue = of(call.word(0));
        require(call.count(1) > 0, CL_INVALID_VALUE, "num_events is 0");
        long array = call.pointer(2, "event_list");
        queue.core.enqueue(Marker.barrier(), queue.events(array, call.count(1), CL_INVALID_EVENT));
    }

    private void await(Event event) {
        try {
            event.await();
        } finally {
            noticed(event);
        }
    }

    private void failed(Event event, CodedException failure) {
        if (failure.code() == ErrorCode.DEPENDENCY_FAILED) return;
        // The debug device has reported a kernel's fault among its findings.
        if (!Launches.isFinding(failure)) context.reporter.report(failure.getMessage());
        unnoticed.set(event);
    }

    /** The host has been given this command's status. */
    void noticed(Event event) {
        if (unnoticed.get() == event) unnoticed.compareAndSet(event, null);
    }

    /**
     * Fails a wait, once, for an earlier command that the host has no event of. It would otherwise
     * take that command's results for good ones.
     */
    private void requireNoUnnoticedFailure() {
        if (unnoticed.get() == null) return;
        Event failed = unnoticed.getAndSet(null);
        if (failed == null
                || Handles.any(object -> object instanceof ClEvent event && event.core == failed))
            return;
        throw new Refusal(CL_OUT_OF_RESOURCES, "an earlier command of the queue has failed");
    }

    @Override
    void dispose() {
        context.queues.remove(member);
        core.close();
    }
}

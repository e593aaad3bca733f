package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.PropertyList;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Allocation;
import dev.quern.runtime.core.Context;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.QueueGroup;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.core.Transfer;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A {@code cl_context}. */
final class ClContext extends ClObject {
    final Context core;
    final List<ClDevice> devices;
    final Reporter reporter;
    final QueueGroup queues = new QueueGroup();

    /** By address, the shared virtual memory that the host has yet to free. */
    final Map<Long, Allocation> sharedByHost = new ConcurrentHashMap<>();

    private final PropertyList properties;

    /** Fills new memory objects. */
    private final Queue setUp;

    private ClContext(
            Context core, List<ClDevice> devices, PropertyList properties, Reporter reporter) {
        super(null);
        this.core = core;
        this.devices = devices;
        this.properties = properties;
        this.reporter = reporter;
        if (Settings.PROFILER != null) core.observe(Settings.PROFILER);
        setUp = Queue.outOfOrder(core, devices.getFirst().core);
        for (ClDevice device : devices) device.retain();
    }

    static ClContext of(long handle) {
        if (Handles.find(handle) instanceof ClContext context) return context;
        throw Handles.invalid(CL_INVALID_CONTEXT, handle, "context");
    }

    static ClContext create(Call call) {
        PropertyList properties = readProperties(call.word(0));
        require(call.count(1) > 0, CL_INVALID_VALUE, "num_devices is 0");
        long array = call.pointer(2, "devices");
        Reporter reporter = reporter(call, 3);
        var devices = new LinkedHashSet<ClDevice>();
        for (long handle : Pointers.getWords(array, call.count(1)))
            devices.add(ClDevice.of(handle));
        return create(List.copyOf(devices), properties, reporter);
    }

    static ClContext createFromType(Call call) {
        PropertyList properties = readProperties(call.word(0));
        Reporter reporter = reporter(call, 2);
        return create(Platform.devices(call.word(1)), properties, reporter);
    }

    private static ClContext create(
            List<ClDevice> devices, PropertyList properties, Reporter reporter) {
        // Sub-devices are one device to the core.
        var open = new LinkedHashSet<OpenDevice>();
        for (ClDevice device : devices) open.add(device.core);
        return new ClContext(new Context(List.copyOf(open)), devices, properties, reporter);
    }

    private static PropertyList readProperties(long address) {
        var properties =
                PropertyList.read(
                        address,
                        CL_INVALID_PROPERTY,
                        CL_CONTEXT_PLATFORM,
                        CL_CONTEXT_INTEROP_USER_SYNC);
        Platform.requireValid(properties.get(CL_CONTEXT_PLATFORM, Platform.handle()));
        long sync = properties.get(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
        require(sync == CL_FALSE || sync == CL_TRUE, CL_INVALID_PROPERTY, "a cl_bool is 0 or 1");
        return properties;
    }

    private static Reporter reporter(Call call, int at) {
        return new Reporter(Callback.optional(call, at));
    }

    static void getInfo(Call call) {
        ClContext context = of(call.word(0));
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_CONTEXT_REFERENCE_COUNT -> context.referenceCount();
                    case CL_CONTEXT_NUM_DEVICES -> Answer.ints(context.devices.size());
                    case CL_CONTEXT_DEVICES -> handlesOf(context.devices);
                    case CL_CONTEXT_PROPERTIES -> context.properties.answer();
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    static void setDestructorCallback(Call call) {
        ClContext context = of(call.word(0));
        context.addDestructor(context.core, call);
    }

    @Override
    ClContext context() {
        return this;
    }

    /** Refuses an object, such as "the event", that belongs to another context. */
    void requireOwns(ClObject object, String what) {
        if (object.context() != this)
            throw new Refusal(CL_INVALID_CONTEXT, what + " belongs to another context");
    }

    /** Whether any device has a feature of the language. */
    boolean has(String feature) {
        for (ClDevice device : devices) {
            if (device.features().has(feature)) return true;
        }
        return false;
    }

    void requireImages() {
        require(has("__opencl_c_images"), CL_INVALID_OPERATION, "no device has images");
    }

    boolean canAllocate(long size) {
        for (ClDevice device : devices) {
            if (device.canAllocate(size)) return true;
        }
        return false;
    }

    /** Memory over the host's, which may be shared virtual memory. The caller has a reference. */
    MemoryView wrap(long host, long size) {
        MemoryView shared = SvmCalls.find(this, host, size, CL_INVALID_BUFFER_SIZE);
        if (shared == null) return core.wrap(Pointers.segment(host, size));
        shared.allocation().retain();
        return shared;
    }

    /** New memory with the bytes of a rectangle of the host's, tightly packed. */
    MemoryView copyOf(long host, Rect rect, long size) {
        MemoryView view = core.allocate(size);
        try {
            setUp.run(
                    Transfer.write(
                            view, rect.packedAt(0), Pointers.segment(host, rect.span()), rect));
        } catch (RuntimeException e) {
            view.allocation().release();
            throw e;
        }
        return view;
    }

    @Override
    void dispose() {
        setUp.release();
        core.release();
        for (ClDevice device : devices) device.release();
    }
}

package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.HostFunction;
import dev.quern.runtime.core.Counted;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Something that the host has a handle of. The host's references together are one of {@link
 * Counted}'s, so releasing too often cannot take the object from those that were made from it.
 */
abstract class ClObject extends Counted {
    private final Handles.Slot slot = Handles.add(this);
    private final AtomicInteger hostReferences = new AtomicInteger(1);

    ClObject(@Nullable ClObject parent) {
        super(parent);
    }

    final long handle() {
        return slot.address;
    }

    static long handleOf(@Nullable ClObject object) {
        return object == null ? 0 : object.handle();
    }

    static byte[] handlesOf(List<? extends ClObject> objects) {
        var handles = new long[objects.size()];
        for (int i = 0; i < handles.length; i++) handles[i] = objects.get(i).handle();
        return Answer.words(handles);
    }

    /** Null for a device. */
    abstract @Nullable ClContext context();

    /** The answer to a query for its reference count. */
    final byte[] referenceCount() {
        return Answer.ints(Math.max(hostReferences.get(), 1));
    }

    final void retainForHost() {
        if (hostReferences.getAndIncrement() == 0) retain();
    }

    /** Refuses with {@code status} if the host has no reference left. */
    final void releaseForHost(int status) {
        int before;
        do before = hostReferences.get();
        while (before > 0 && !hostReferences.compareAndSet(before, before - 1));
        require(before > 0, status, "the object has been released as often as it was retained");
        if (before == 1) release();
    }

    /** Has the host's {@code callback(handle, data)} called once {@code holder} is freed. */
    final void addDestructor(Counted holder, Call call) {
        long function = call.pointer(1, "pfn_notify");
        long data = call.word(2);
        long handle = handle();
        holder.whenFreed(() -> HostFunction.call(function, handle, data));
    }

    @Override
    protected final void free() {
        Handles.remove(slot);
        dispose();
    }

    /** Releases what it has of the core's. */
    void dispose() {}
}

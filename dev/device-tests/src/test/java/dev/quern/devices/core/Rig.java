package dev.quern.devices.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.options.BuildOptions;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.Context;
import dev.quern.runtime.core.Counted;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.KernelLaunch;
import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.NdRange;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A context with an in-order queue on each of its devices. Closing it checks that none leaks. */
final class Rig implements AutoCloseable {
    static final String SOURCE =
            """
            kernel void add(global int *a, int n) { a[get_global_id(0)] += n; }
            kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }
            """;

    final Context context;
    final List<Queue> queues = new ArrayList<>();
    final Queue queue;
    final List<String> printed = new CopyOnWriteArrayList<>();
    private final List<Counted> owned = new ArrayList<>();

    Rig(String... names) {
        List<OpenDevice> devices =
                Stream.of(names).map(name -> own(OpenDevice.open(name, () -> {}))).toList();
        context = own(new Context(devices));
        for (OpenDevice device : devices) queues.add(own(Queue.inOrder(context, device)));
        queue = queues.getFirst();
    }

    static CodedException assertCode(ErrorCode code, Runnable action) {
        CodedException thrown = assertThrows(CodedException.class, action::run);
        assertEquals(code, thrown.code(), thrown.getMessage());
        return thrown;
    }

    <T extends Counted> T own(T counted) {
        owned.add(counted);
        return counted;
    }

    Binary binary(String source) {
        return Binary.build(
                List.of(Source.of("k.cl", source)),
                BuildOptions.NONE,
                IncludeResolver.none(),
                queue.device().info().features());
    }

    DeviceProgram load(Queue on, Binary binary) {
        return own(DeviceProgram.load(context, on.device(), binary));
    }

    DeviceProgram program(String source) {
        return load(queue, binary(source));
    }

    MemoryView ints(int... values) {
        MemoryView view = context.allocate(4L * values.length);
        own(view.allocation());
        queue.run(Transfer.write(view, 0, MemorySegment.ofArray(values)));
        return view;
    }

    int[] read(MemoryView view) {
        var values = new int[(int) view.size() / 4];
        queue.run(Transfer.read(view, 0, MemorySegment.ofArray(values)));
        return values;
    }

    /** A launch whose arguments are integers or {@link KernelArgument}s. */
    KernelLaunch launch(DeviceKernel kernel, long items, Object... values) {
        List<KernelArgument> arguments = Stream.of(values).map(Rig::argument).toList();
        return new KernelLaunch(
                kernel, NdRange.of(items), arguments, LaunchOptions.printingTo(printed::add));
    }

    static KernelArgument argument(Object value) {
        if (value instanceof KernelArgument argument) return argument;
        byte[] bytes =
                MemorySegment.ofArray(new int[] {(int) value}).toArray(ValueLayout.JAVA_BYTE);
        return new KernelArgument.Plain(new Argument.Bytes(bytes));
    }

    @Override
    public void close() {
        owned.forEach(Counted::release);
        // A queue's thread lets go of the queue just after its last event ends.
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (owned.stream().anyMatch(each -> each.references() > 0)) {
            assertTrue(System.nanoTime() < deadline, "something is still held");
            LockSupport.parkNanos(100_000);
        }
    }
}

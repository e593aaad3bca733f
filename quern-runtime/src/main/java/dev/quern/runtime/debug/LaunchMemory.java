package dev.quern.runtime.debug;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.eval.Allocation;
import dev.quern.eval.Allocations;
import dev.quern.eval.Pointers;
import dev.quern.eval.RegionTable;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.Storage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Gives a launch's arguments their allocations, and turns them into register values. */
final class LaunchMemory {
    private final String kernel;
    private final List<Parameter> parameters;
    private final List<Argument> arguments;
    private final Allocations allocations;
    private final IdentityHashMap<Storage, Long> buffers = new IdentityHashMap<>();
    private final Map<Integer, DataLayout> elements = new HashMap<>();
    private final long[] values;

    LaunchMemory(KernelInfo kernel, Allocations allocations, Launch launch) {
        this.kernel = kernel.name();
        this.parameters = kernel.parameters();
        this.arguments = launch.arguments();
        this.allocations = allocations;
        LongStream.Builder lanes = LongStream.builder();
        for (int i = 0; i < arguments.size(); i++) bind(parameters.get(i), arguments.get(i), lanes);
        values = lanes.build().toArray();
    }

    Allocations allocations() {
        return allocations;
    }

    /** The bits of each lane of each argument. */
    long[] values() {
        return values;
    }

    /** The type that the kernel declares for the buffer that a pointer leads to, if it is one. */
    @Nullable DataLayout elementAt(long pointer) {
        return elements.get(Pointers.number(pointer));
    }

    private void bind(Parameter parameter, Argument argument, LongStream.Builder lanes) {
        String name = parameter.name();
        switch (argument) {
            case Argument.Bytes(byte[] bytes) -> bindValue(parameter, bytes, lanes);
            case Argument.Memory buffer -> {
                long pointer = pointerTo(name, buffer);
                if (parameter.kind() instanceof Parameter.Pointer declared)
                    elements.putIfAbsent(Pointers.number(pointer), declared.element());
                lanes.add(pointer);
            }
            case Argument.Regions shared -> lanes.add(bindRegions(name, shared));
            case Argument.Null _ -> lanes.add(0);
            case Argument.LocalMemory(long size) ->
                    lanes.add(add(name, AddressSpace.LOCAL, new byte[Math.toIntExact(size)]));
            case Argument.Image(var descriptor, var texels) ->
                    lanes.add(
                            allocations.add(Allocation.image(name, descriptor, texels.segment())));
            case Argument.Sampler(int bits) -> lanes.add(Integer.toUnsignedLong(bits));
        }
    }

    private void bindValue(Parameter parameter, byte[] bytes, LongStream.Builder lanes) {
        if (!(parameter.kind() instanceof Parameter.ByValue(DataLayout.Numeric numeric))) {
            // Each work-item copies the struct on entry.
            lanes.add(add(parameter.name(), AddressSpace.CONSTANT, bytes));
            return;
        }
        int size = numeric.scalar().size();
        for (int lane = 0; lane < numeric.lanes(); lane++) {
            long bits = 0;
            for (int i = 0; i < size; i++) {
                bits |= Byte.toUnsignedLong(bytes[lane * size + i]) << (Byte.SIZE * i);
            }
            lanes.add(bits);
        }
    }

    private long bindRegions(String name, Argument.Regions shared) {
        long table =
                allocations.add(
                        Allocation.argument(name, AddressSpace.CONSTANT, shared.table().memory()));
        if (allocations.count() > RegionTable.FIRST_NUMBER)
            throw Faults.limit(
                    kernel,
                    "variables and arguments in memory",
                    allocations.count(),
                    RegionTable.FIRST_NUMBER);
        for (int i = 0; i < shared.regions().size(); i++) {
            MemorySegment region = shared.regions().get(i);
            allocations.add(
                    Pointers.number(RegionTable.pointer(i, 0)),
                    Allocation.argument(
                            RegionTable.nameOf(region.address()), AddressSpace.GLOBAL, region));
        }

        return table;
    }

    private long add(String name, AddressSpace space, byte[] bytes) {
        return allocations.add(Allocation.argument(name, space, MemorySegment.ofArray(bytes)));
    }

    private long pointerTo(String name, Argument.Memory buffer) {
        Long known = buffers.get(buffer.storage());
        if (known != null) return known;
        long pointer =
                allocations.add(Allocation.argument(name, spaceOf(buffer), buffer.segment()));
        buffers.put(buffer.storage(), pointer);
        return pointer;
    }

    /** A buffer is constant only if no parameter has it as global. */
    private AddressSpace spaceOf(Argument.Memory buffer) {
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof Argument.Memory other
                    && other.storage() == buffer.storage()
                    && parameters.get(i).kind() instanceof Parameter.Pointer pointer
                    && pointer.space() != AddressSpace.CONSTANT) return AddressSpace.GLOBAL;
        }
        return AddressSpace.CONSTANT;
    }
}

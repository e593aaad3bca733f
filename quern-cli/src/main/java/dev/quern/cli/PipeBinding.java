package dev.quern.cli;

import dev.quern.abi.Access;
import dev.quern.abi.DataLayout;
import dev.quern.abi.Parameter;
import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.HostMemory;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.range.Operand;
import dev.quern.runtime.Device;
import dev.quern.runtime.Pipe;
import dev.quern.transform.lower.pipe.Ring;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The argument of a pipe: full of given packets if the kernel reads it, and empty if it writes. */
record PipeBinding(Pipe value, DataLayout packet, boolean isRead, MemorySegment first)
        implements Binding.Data {
    private static final String EMPTY = "empty:";

    static String forms(Parameter.Pipe end) {
        return end.access() == Access.READ_ONLY
                ? "its packets: FILE.npy, [1,2,3], zeros:N or random:N"
                : EMPTY + "N, with room for N packets";
    }

    static PipeBinding parse(String text, Parameter.Pipe end, long seed, Device device)
            throws IOException {
        int size = (int) end.packet().size();
        if (end.access() == Access.WRITE_ONLY) {
            if (!text.startsWith(EMPTY))
                throw new DataException("a pipe to write is " + forms(end));
            long capacity = Numbers.parseCount(text.substring(EMPTY.length()), Ring.MAX_CAPACITY);
            return new PipeBinding(
                    device.pipe(size, (int) capacity), end.packet(), false, HostMemory.zeros(0));
        }
        MemorySegment packets =
                BufferBinding.contents(text, end.packet(), seed, (long) size * Ring.MAX_CAPACITY)
                        .bytes();
        Pipe pipe = device.pipe(size, Math.clamp(packets.byteSize() / size, 1, Ring.MAX_CAPACITY));
        pipe.write(packets);
        return new PipeBinding(pipe, end.packet(), true, packets);
    }

    @Override
    public Operand operand(String name) {
        return isRead
                ? new Operand(name, Operand.Kind.SOURCE_PIPE, List.of((long) value.count()), 1)
                : new Operand(name, Operand.Kind.SINK_PIPE, List.of((long) value.capacity()), 1);
    }

    @Override
    public int pages() {
        return 0;
    }

    @Override
    public boolean isDeep() {
        return false;
    }

    @Override
    public void restore() {
        drain();
        value.write(first);
    }

    private MemorySegment drain() {
        MemorySegment packets = HostMemory.zeros((long) value.count() * value.packetSize());
        value.read(packets);
        return packets;
    }

    @Override
    public Snapshot read() {
        MemorySegment packets = drain();
        value.write(packets);
        return new BufferBinding.Contents(BufferData.of(packet, packets));
    }
}

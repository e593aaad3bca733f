package dev.quern.cli;

import dev.quern.abi.DataLayout;
import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.BufferData.ScalarView;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Memory;
import dev.quern.cli.data.Npy;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.data.ValueReader;
import dev.quern.cli.range.Operand;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The argument of a global or constant pointer. */
record BufferBinding(Buffer value, BufferData first) implements Binding.Data {
    static final String FORMS = "FILE.npy, [1,2,3], zeros:N, zeros:WxH, random:N or null";

    /** {@code seed} decides what {@code random:N} holds. */
    static BufferBinding parse(String text, DataLayout pointee, long seed, Device device)
            throws IOException {
        BufferData data = contents(text, pointee, seed, device.info().limits().maxAllocation());
        return new BufferBinding(device.buffer(data.bytes().asReadOnly()), data);
    }

    static BufferData contents(String text, DataLayout pointee, long seed, long mostBytes)
            throws IOException {
        DataLayout unit = BufferData.unit(pointee);
        if (text.toLowerCase(Locale.ROOT).endsWith(".npy")) {
            return BufferData.from(Npy.read(Path.of(text)), pointee);
        }
        if (text.startsWith("[")) return BufferData.of(unit, ValueReader.list(text, unit));
        boolean isRandom = text.startsWith("random:");
        if (!isRandom && !text.startsWith("zeros:"))
            throw new DataException("a buffer is " + FORMS);
        List<Long> extent =
                Numbers.parseExtent(text.substring(text.indexOf(':') + 1), mostBytes / unit.size());
        long count = Operand.product(extent);
        BufferData flat =
                isRandom
                        ? BufferData.random(unit, count, seed)
                        : BufferData.of(unit, Memory.zeros(count * unit.size()));
        return flat.withExtent(extent);
    }

    @Override
    public Operand operand(String name) {
        return new Operand(name, Operand.Kind.BUFFER, first.extent(), first.element().size());
    }

    @Override
    public List<String> formats() {
        return List.of(".npy");
    }

    @Override
    public Snapshot read() {
        MemorySegment bytes = Memory.zeros(value.size());
        value.read(0, bytes);
        return new Contents(first.with(bytes));
    }

    record Contents(BufferData data) implements Snapshot {
        @Override
        public List<Object> values(ScalarView view) {
            return data.values(view);
        }

        @Override
        public OutputFiles.Contents file(String ending) {
            return out -> Npy.write(data.toNpy(), out);
        }
    }
}

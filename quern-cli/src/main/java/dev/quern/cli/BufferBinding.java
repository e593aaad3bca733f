package dev.quern.cli;

import dev.quern.abi.DataLayout;
import dev.quern.cli.data.ArrayFiles;
import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.BufferData.ScalarView;
import dev.quern.cli.data.BufferPictures;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.HostMemory;
import dev.quern.cli.data.NpyArray;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.data.RawFiles;
import dev.quern.cli.data.ValueReader;
import dev.quern.cli.range.Operand;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.picture.Picture;
import dev.quern.runtime.picture.PictureWriter;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The argument of a global or constant pointer. */
record BufferBinding(Buffer value, BufferData first, boolean isDeep) implements Binding.Data {
    static final String FORMS =
            "FILE.npy, FILE.npz:MEMBER, FILE.raw, a picture file, [1,2,3], zeros:N, zeros:WxH, random:N or null";

    /** {@code seed} decides what {@code random:N} holds. */
    static BufferBinding parse(String text, DataLayout pointee, long seed, Device device)
            throws IOException {
        Picture picture =
                BufferPictures.isPictureFile(text) && RawFiles.path(text) == null
                        ? Picture.read(Path.of(text), Integer.MAX_VALUE)
                        : null;
        BufferData data =
                picture != null
                        ? BufferPictures.toBuffer(picture, pointee)
                        : contents(text, pointee, seed, device.info().limits().maxAllocation());
        boolean isDeep = picture != null && picture.sampleType().size() > 1;
        return new BufferBinding(device.buffer(data.bytes().asReadOnly()), data, isDeep);
    }

    static BufferData contents(String text, DataLayout pointee, long seed, long mostBytes)
            throws IOException {
        DataLayout unit = BufferData.unit(pointee);
        BufferData raw = RawFiles.read(text, unit);
        if (raw != null) return raw;
        NpyArray array = ArrayFiles.read(text);
        if (array != null) return BufferData.from(array, pointee);
        if (text.startsWith("[")) return BufferData.of(unit, ValueReader.list(text, unit));
        boolean isRandom = text.startsWith("random:");
        if (!isRandom && !text.startsWith("zeros:"))
            throw new DataException("a buffer is " + FORMS);
        long most = mostBytes / unit.size();
        List<Long> extent = Numbers.parseSizes(text.substring(text.indexOf(':') + 1), most);
        long count = Numbers.product(extent, most, text);
        BufferData flat =
                isRandom
                        ? BufferData.random(unit, count, seed)
                        : BufferData.of(unit, HostMemory.zeros(count * unit.size()));
        return flat.withExtent(extent);
    }

    @Override
    public Operand operand(String name) {
        return new Operand(name, Operand.Kind.BUFFER, first.extent(), first.element().size());
    }

    @Override
    public int pages() {
        PictureWriter picture = BufferPictures.toPicture(first);
        return picture == null ? 0 : picture.pages();
    }

    @Override
    public Snapshot read() {
        MemorySegment bytes = HostMemory.zeros(value.size());
        value.read(0, bytes);
        return new Contents(first.with(bytes));
    }

    @Override
    public void restore() {
        value.write(0, first.bytes());
    }

    record Contents(BufferData data) implements Snapshot {
        @Override
        public List<Object> values(ScalarView view) {
            return data.values(view);
        }

        @Override
        public NpyArray toNpy() {
            return data.toNpy();
        }

        @Override
        public PictureWriter toPicture() {
            return Objects.requireNonNull(BufferPictures.toPicture(data));
        }
    }
}

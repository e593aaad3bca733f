package dev.quern.cli.exec;

import dev.quern.abi.DataLayout;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.abi.ScalarType;
import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.ImageData;
import dev.quern.cli.data.ImageText;
import dev.quern.cli.data.Npy;
import dev.quern.cli.data.NpyArray;
import dev.quern.cli.data.SharedArguments;
import dev.quern.cli.data.ValueWriter;
import dev.quern.driver.record.SavedLaunch;
import dev.quern.driver.record.SavedLaunch.Image;
import dev.quern.driver.record.SavedLaunch.Memory;
import dev.quern.driver.record.SavedLaunch.Value;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A saved launch's arguments as words of {@code quern run}, and the files that those name. */
final class CapturedArguments {
    /** The ending of a file that the program's launch gave. */
    static final String EXPECTED = ".expected.npy";

    /** The ending of a file that the command saves. */
    static final String RESULT = ".out.npy";

    private final List<Value> values;
    private final List<Parameter> parameters;
    private final Path records;

    /**
     * @throws DataException if no command can give such arguments
     */
    CapturedArguments(List<Value> values, List<Parameter> parameters, Path records) {
        this.values = values;
        this.parameters = parameters;
        this.records = records;
        var names = new HashSet<String>();
        for (int i = 0; i < values.size(); i++) {
            String name = name(i);
            if (name.isEmpty()
                    || !name.chars().allMatch(Character::isJavaIdentifierPart)
                    || !names.add(name))
                throw new DataException("no command line can name its parameter '" + name + "'");
            if (values.get(i) instanceof Image image) requireSeparable(i, image);
        }
    }

    /** An image has a file of its own, which is the same only if nothing writes what it shares. */
    private void requireSeparable(int index, Image image) {
        List<Integer> all = sharers(image.texels());
        if (all.stream().noneMatch(this::mayChange)) return;
        for (int other : all) {
            if (!isSame(index, other))
                throw new DataException(
                        "the image '%s' shares memory with '%s', and the kernel may write there"
                                .formatted(name(index), name(other)));
        }
    }

    private String name(int index) {
        return parameters.get(index).name();
    }

    private @Nullable Memory memory(int index) {
        Value value = values.get(index);
        if (value instanceof Image image) return image.texels();
        return value instanceof Memory memory ? memory : null;
    }

    private boolean mayChange(int index) {
        return hasMemory(index, Memory::mayChange);
    }

    private boolean hasMemory(int index, Predicate<Memory> test) {
        Memory memory = memory(index);
        return memory != null && test.test(memory);
    }

    /** The arguments in the same block. */
    private List<Integer> sharers(Memory memory) {
        return IntStream.range(0, values.size())
                .filter(i -> hasMemory(i, other -> other.block() == memory.block()))
                .boxed()
                .toList();
    }

    private boolean isSame(int one, int other) {
        Memory a = memory(one);
        Memory b = memory(other);
        if (a == null || b == null) return false;
        if (a.block() != b.block() || a.start() != b.start() || a.size() != b.size()) return false;
        if (values.get(one) instanceof Image x && values.get(other) instanceof Image y)
            return x.descriptor().equals(y.descriptor());
        return values.get(one) instanceof Memory && values.get(other) instanceof Memory;
    }

    /** The first argument that is the same buffer or image as this one. */
    private int original(int index) {
        return IntStream.range(0, index).filter(i -> isSame(i, index)).findFirst().orElse(index);
    }

    /** The names of the pointers that began inside their shared virtual memory. */
    List<String> withLostStarts() {
        return IntStream.range(0, values.size())
                .filter(i -> hasMemory(i, Memory::hasLostStart))
                .mapToObj(this::name)
                .toList();
    }

    /** Writes the inputs, and the results if the launch gave any. Gives the command's words. */
    List<String> write(Path folder, boolean hasResults) throws IOException {
        var words = new ArrayList<String>();
        for (int i = 0; i < values.size(); i++) words.add(name(i) + "=" + text(i, folder));
        for (int i = 0; i < values.size(); i++) {
            if (!mayChange(i)) continue;
            words.addAll(List.of("--save", name(i) + "=" + name(i) + RESULT));
            // The command saves an argument as the first that is the same.
            if (hasResults) save(original(i), true, folder.resolve(name(i) + EXPECTED));
        }
        return words;
    }

    private String text(int index, Path folder) throws IOException {
        if (original(index) != index) return SharedArguments.SAME + name(original(index));
        Parameter.Kind kind = parameters.get(index).kind();
        String file = name(index) + ".npy";
        return switch (values.get(index)) {
            case SavedLaunch.Null _ -> "null";
            case SavedLaunch.Bytes(byte[] bytes) ->
                    ValueWriter.text(bytes, ((Parameter.ByValue) kind).layout());
            case SavedLaunch.Sampler(int bits) -> SamplerState.ofBits(bits).toString();
            case SavedLaunch.Local(long size) -> {
                long unit = BufferData.unit(pointee(index)).size();
                yield "local:" + (size % unit == 0 ? Long.toString(size / unit) : size + "bytes");
            }
            case Image image -> {
                save(index, false, folder.resolve(file));
                yield file + ImageText.suffix(image.descriptor());
            }
            case Memory memory -> {
                boolean isAlone = sharers(memory).stream().allMatch(other -> isSame(index, other));
                if (!isAlone || memory.size() % BufferData.unit(pointee(index)).size() != 0)
                    yield part(memory, folder);
                save(index, false, folder.resolve(file));
                yield file;
            }
        };
    }

    private DataLayout pointee(int index) {
        return ((Parameter.Pointer) parameters.get(index).kind()).element();
    }

    private String part(Memory memory, Path folder) throws IOException {
        String name = name(sharers(memory).getFirst()) + ".bytes.npy";
        if (!Files.exists(folder.resolve(name))) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment bytes = block(memory, false, arena);
                write(
                        new NpyArray(ScalarType.UCHAR, List.of(bytes.byteSize()), bytes),
                        folder.resolve(name));
            }
        }
        return SharedArguments.PART
                + memory.start()
                + ":"
                + (memory.start() + memory.size())
                + ":"
                + name;
    }

    private void save(int index, boolean isAfter, Path file) throws IOException {
        Memory memory = Objects.requireNonNull(memory(index));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes =
                    block(memory, isAfter, arena).asSlice(memory.start(), memory.size());
            write(
                    values.get(index) instanceof Image image
                            ? ImageData.withoutGaps(image.descriptor(), bytes).toNpy()
                            : BufferData.exactly(pointee(index), bytes).toNpy(),
                    file);
        }
    }

    private MemorySegment block(Memory memory, boolean isAfter, Arena arena) throws IOException {
        try (FileChannel file =
                FileChannel.open(SavedLaunch.block(records, memory.block(), isAfter))) {
            return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
        }
    }

    private static void write(NpyArray array, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            Npy.write(array, out);
        }
    }
}

package dev.quern.driver.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;

import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A launch that the driver has saved in a folder of its own, for {@code quern exec} to turn into a
 * command. The program's binary and the blocks of memory lie beside it.
 *
 * @param device the device's name, with its options
 * @param text null if no OpenCL C is known that builds to the program in one step
 * @param local empty if the device chose
 * @param hasChangedVariables whether only the binary has the values that the launch found
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record SavedLaunch(
        String device,
        @Nullable Text text,
        boolean hasChangedVariables,
        List<Long> global,
        List<Long> local,
        List<Long> offset,
        List<Value> arguments)
        implements Serializable {
    public static final String BINARY = "program.bc";

    /** The file that says why the launch could not be saved, if so. */
    public static final String REFUSAL = "refusal";

    private static final String LAUNCH = "launch";
    private static final String OUTCOME = "outcome";

    /**
     * OpenCL C, with all that its build read.
     *
     * @param options the build's, but for the include directories
     * @param includes the text of each path that was found, in the order of asking
     */
    public record Text(
            String source,
            List<String> options,
            String workingDirectory,
            List<String> directories,
            Map<String, String> includes)
            implements Serializable {
        /** Its bytes for the cache. Serialization would cost a host's first build too much. */
        public byte[] encode() {
            var bytes = new ByteArrayOutputStream();
            put(List.of(source, workingDirectory), bytes);
            put(options, bytes);
            put(directories, bytes);
            put(includes.keySet(), bytes);
            put(includes.values(), bytes);
            return bytes.toByteArray();
        }

        public static Text decode(byte[] encoded) {
            ByteBuffer bytes = ByteBuffer.wrap(encoded);
            List<String> head = strings(bytes);
            List<String> options = strings(bytes);
            List<String> directories = strings(bytes);
            List<String> paths = strings(bytes);
            List<String> texts = strings(bytes);
            var includes = new LinkedHashMap<String, String>();
            for (int i = 0; i < paths.size(); i++) includes.put(paths.get(i), texts.get(i));
            return new Text(head.getFirst(), options, head.getLast(), directories, includes);
        }

        private static void put(Collection<String> strings, ByteArrayOutputStream to) {
            put(strings.size(), to);
            for (String string : strings) {
                byte[] bytes = string.getBytes(UTF_8);
                put(bytes.length, to);
                to.writeBytes(bytes);
            }
        }

        private static void put(int count, ByteArrayOutputStream to) {
            to.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(count).array());
        }

        private static List<String> strings(ByteBuffer from) {
            var strings = new ArrayList<String>();
            for (int left = from.getInt(); left > 0; left--) {
                var bytes = new byte[from.getInt()];
                from.get(bytes);
                strings.add(new String(bytes, UTF_8));
            }
            return strings;
        }
    }

    /** An argument. */
    public sealed interface Value extends Serializable {}

    public record Bytes(byte[] bytes) implements Value {}

    public record Null() implements Value {}

    public record Local(long size) implements Value {}

    public record Sampler(int bits) implements Value {}

    /**
     * A buffer, or an image's texels. Arguments that overlap are in one block.
     *
     * @param hasLostStart whether the kernel could also reach bytes before these
     */
    public record Memory(int block, long start, long size, boolean mayChange, boolean hasLostStart)
            implements Value {}

    /** {@code sizes} are a descriptor's numbers, in the order of its components. */
    public record Image(
            Memory texels, ImageShape shape, ChannelOrder order, ChannelType type, int[] sizes)
            implements Value {
        public static Image of(Memory texels, ImageDescriptor image) {
            int[] sizes = {
                image.width(),
                image.height(),
                image.depth(),
                image.layers(),
                image.mipLevels(),
                image.rowLength()
            };
            return new Image(
                    texels, image.shape(), image.format().order(), image.format().type(), sizes);
        }

        public ImageDescriptor descriptor() {
            return new ImageDescriptor(
                    shape,
                    new ImageFormat(order, type),
                    sizes[0],
                    sizes[1],
                    sizes[2],
                    sizes[3],
                    sizes[4],
                    sizes[5]);
        }
    }

    /** How the launch ended. Unless it failed, the blocks that may have changed are saved again. */
    public record Outcome(@Nullable String failure, boolean hasToleratedReads)
            implements Serializable {
        public void write(Path folder) throws IOException {
            store(this, folder.resolve(OUTCOME));
        }

        /** Null if the process ended first. */
        public static @Nullable Outcome read(Path folder) throws IOException {
            return (Outcome) load(folder.resolve(OUTCOME));
        }
    }

    /** The folder for the capture at this position among those that were asked for. */
    public static Path folder(Path records, int position) {
        return records.resolve("capture-" + position);
    }

    public static Path block(Path folder, int number, boolean isAfter) {
        return folder.resolve((isAfter ? "after-" : "before-") + number);
    }

    public void write(Path folder) throws IOException {
        store(this, folder.resolve(LAUNCH));
    }

    /** Null if the folder has no whole launch. */
    public static @Nullable SavedLaunch read(Path folder) throws IOException {
        return (SavedLaunch) load(folder.resolve(LAUNCH));
    }

    private static void store(Serializable value, Path file) throws IOException {
        Path partial = file.resolveSibling("partial");
        try (var out = new ObjectOutputStream(Files.newOutputStream(partial))) {
            out.writeObject(value);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The launcher makes the folder for one run, and only its user can write there. */
    private static @Nullable Object load(Path file) throws IOException {
        if (!Files.exists(file)) return null;
        try (var in = new ObjectInputStream(Files.newInputStream(file))) {
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(file + " is from another version of Quern", e);
        }
    }
}

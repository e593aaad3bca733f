package dev.quern.runtime;

import dev.quern.abi.ImageDescriptor;
import dev.quern.ir.Function;
import dev.quern.ir.Location;
import dev.quern.runtime.spi.Argument;
import dev.quern.source.Source;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** The kernels that ship with Quern. {@link Device#builtInKernel} builds one. */
public final class BuiltInKernels {
    /** The kernel of {@code cl_intel_motion_estimation}. */
    public static final String MOTION_ESTIMATION = "block_motion_estimate_intel";

    private static final String FOLDER = "<built-in>/";

    private BuiltInKernels() {}

    /** The names that {@link Device#builtInKernel} takes. */
    public static List<String> names() {
        return List.of(MOTION_ESTIMATION);
    }

    /**
     * A kernel's OpenCL C.
     *
     * @throws ArgumentException if none has this name
     */
    public static Source source(String name) {
        if (!names().contains(name)) {
            throw new ArgumentException(
                    "there is no built-in kernel '" + name + "'; there is " + MOTION_ESTIMATION);
        }
        try (InputStream in = BuiltInKernels.class.getResourceAsStream(name + ".cl")) {
            byte[] text = Objects.requireNonNull(in).readAllBytes();
            return Source.of(FOLDER + name, new String(text, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Applies the extension's rules for a launch, if the kernel is the built-in one. */
    static void check(Function kernel, Range range, List<Argument> arguments) {
        Location location = kernel.location();
        if (location == null || !location.file().equals(FOLDER + MOTION_ESTIMATION)) return;
        require(range.dimensions() == 2, "its range must have two dimensions");
        require(!range.hasLocal(), "its range must have no local size");
        byte[] accelerator = ((Argument.Bytes) arguments.getFirst()).bytes();
        IntBuffer modes = ByteBuffer.wrap(accelerator).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        require(List.of(0, 1, 2).contains(modes.get(0)), "mb_block_type must be 0, 1 or 2");
        require(List.of(0, 1, 2).contains(modes.get(1)), "subpixel_mode must be 0, 1 or 2");
        require(List.of(0, 1).contains(modes.get(2)), "sad_adjust_mode must be 0 or 1");
        require(List.of(0, 1, 5).contains(modes.get(3)), "search_path_type must be 0, 1 or 5");
        for (Argument argument : arguments.subList(1, 3)) {
            ImageDescriptor image = ((Argument.Image) argument).descriptor();
            for (int axis = 0; axis < 2; axis++) {
                boolean fits = range.global(axis) <= image.extent(axis, 0) - range.offset(axis);
                require(fits, "its range must lie inside the " + image);
            }
        }
    }

    private static void require(boolean holds, String rule) {
        if (!holds) throw new ArgumentException("kernel '" + MOTION_ESTIMATION + "': " + rule);
    }
}

package dev.quern.runtime.core;

import dev.quern.abi.ImageDescriptor;
import dev.quern.ir.Function;
import dev.quern.ir.Location;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.NdRange;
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

/** The built-in kernel of {@code cl_intel_motion_estimation}, and that extension's rules. */
public final class MotionEstimation {
    public static final String NAME = "block_motion_estimate_intel";

    private static final String FILE = "<built-in>/" + NAME;

    private MotionEstimation() {}

    public static Source source() {
        try (InputStream in = MotionEstimation.class.getResourceAsStream(NAME + ".cl")) {
            byte[] text = Objects.requireNonNull(in).readAllBytes();
            return Source.of(FILE, new String(text, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether a kernel comes from {@link #source}, which a saved binary can tell too. */
    static boolean is(Function kernel) {
        Location location = kernel.location();
        return location != null && location.file().equals(FILE);
    }

    static void check(NdRange range, List<KernelArgument> arguments) {
        require(range.dimensions() == 2, "its range must have two dimensions");
        require(!range.hasLocal(), "its range must have no local size");
        var accelerator = (Argument.Bytes) ((KernelArgument.Plain) arguments.getFirst()).value();
        IntBuffer modes =
                ByteBuffer.wrap(accelerator.bytes()).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        require(List.of(0, 1, 2).contains(modes.get(0)), "mb_block_type must be 0, 1 or 2");
        require(List.of(0, 1, 2).contains(modes.get(1)), "subpixel_mode must be 0, 1 or 2");
        require(List.of(0, 1).contains(modes.get(2)), "sad_adjust_mode must be 0 or 1");
        require(List.of(0, 1, 5).contains(modes.get(3)), "search_path_type must be 0, 1 or 5");
        for (KernelArgument argument : arguments.subList(1, 3)) {
            ImageDescriptor image = ((KernelArgument.Image) argument).descriptor();
            for (int axis = 0; axis < 2; axis++) {
                boolean fits = range.global(axis) <= image.extent(axis, 0) - range.offset(axis);
                require(fits, "its range must lie inside the " + image);
            }
        }
    }

    private static void require(boolean holds, String rule) {
        if (!holds)
            throw new CodedException(
                    ErrorCode.INVALID_KERNEL_ARGS, "kernel '" + NAME + "': " + rule);
    }
}

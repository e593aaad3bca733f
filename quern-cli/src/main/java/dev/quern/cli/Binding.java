package dev.quern.cli;

import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.BufferData.ScalarView;
import dev.quern.cli.data.NpyArray;
import dev.quern.cli.range.Operand;
import dev.quern.runtime.picture.PictureWriter;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** An argument of {@code quern run}, placed on the device. */
interface Binding {
    /** What the kernel is launched with. */
    @Nullable Object value();

    /** A scalar, vector, struct, sampler, local size or null: nothing to read back. */
    record Plain(@Nullable Object value) implements Binding {}

    /** An argument with contents that can be printed and saved. */
    interface Data extends Binding {
        /** Its size, for the choice of a range. */
        Operand operand(String name);

        /** How many pages it has as a picture, or 0 if it cannot be one. */
        int pages();

        /** Whether it came from a picture or an image's file with samples of more than 8 bits. */
        boolean isDeep();

        /** A copy of what it holds now. */
        Snapshot read();

        /** Puts back what it held at first. */
        void restore();
    }

    /** The contents of an argument at one time. */
    interface Snapshot {
        /** The elements as nested lists, with each scalar shown by a view. */
        List<Object> values(ScalarView view);

        /** The bytes, as they are in memory. */
        BufferData data();

        NpyArray toNpy();

        /** Only for an argument that has {@link Data#pages}. */
        PictureWriter toPicture();
    }
}

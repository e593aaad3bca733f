package dev.quern.cli;

import dev.quern.cli.data.BufferData.ScalarView;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.range.Operand;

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

        /** The endings of the files that it can be saved in. */
        List<String> formats();

        /** A copy of what it holds now. */
        Snapshot read();
    }

    /** The contents of an argument at one time. */
    interface Snapshot {
        /** The elements as nested lists, with each scalar shown by a view. */
        List<Object> values(ScalarView view);

        /** The contents of a file with one of the endings in {@link Data#formats}. */
        OutputFiles.Contents file(String ending);
    }
}
